import { inspector } from '../snapshots/working-files.ts';
import type { Git } from './git.ts';
import { joinRecords } from './path-bytes.ts';

export type IndexEntry = {
  path: string;
  mode: string;
  object: string;
  isSubmodule: boolean;
  /** Marked skip-worktree or assume-unchanged, so git does not look at the file. */
  isFlagged: boolean;
  /** Missing because a sparse checkout leaves it out, and not because someone deleted it. */
  isLeftOut: boolean;
};

export const SUBMODULE_MODE = '160000';

export async function readIndex(git: Git): Promise<IndexEntry[]> {
  return parseIndex(git.folder, await readIndexRecords(git));
}

export function readIndexRecords(git: Git): Promise<string[]> {
  return git.records(['ls-files', '-z', '--stage', '-v']);
}

/** `records` are what `git ls-files --stage -v` prints in the folder: `FLAG MODE ID STAGE`, a tab, and the path. */
export function parseIndex(folder: string, records: string[]): IndexEntry[] {
  const inspect = inspector(folder);
  return records.map((record) => {
    const tab = record.indexOf('\t');
    const [flag, mode, object] = [record.charAt(0), record.slice(2, 8), record.slice(9, tab - 2)];
    const path = record.slice(tab + 1);
    const isFlagged = flag !== 'H' && /[Sa-z]/.test(flag);
    const isLeftOut = isFlagged && /s/i.test(flag) && inspect(path) === null;
    return { path, mode, object, isSubmodule: mode === SUBMODULE_MODE, isFlagged, isLeftOut };
  });
}

/** Enters them without their flags and conflicts, so that nothing can hide an edit. Mode 0 removes a path. */
export async function addToIndex(
  git: Git,
  entries: Pick<IndexEntry, 'path' | 'mode' | 'object'>[],
): Promise<void> {
  if (entries.length === 0) return;
  const input = joinRecords(entries.map(({ mode, object, path }) => `${mode} ${object}\t${path}`));
  await git.text(['update-index', '-z', '--index-info'], { input });
}

/** Enters the files as they are on disk, and takes out those that are gone. */
export function stageFiles(git: Git, paths: string[], ...flags: string[]): Promise<void> {
  return updateIndex(git, paths, '--add', '--remove', '--replace', ...flags);
}

/** Makes files count as tracked whatever the ignore rules say, and stages none of their content. */
export async function intendToAdd(git: Git, paths: string[]): Promise<void> {
  const flags = ['--intent-to-add', '--force', '--sparse', '--pathspec-from-file=-', '--pathspec-file-nul'];
  await git.with({ GIT_LITERAL_PATHSPECS: '1' }).text(['add', ...flags], { input: joinRecords(paths) });
}

export async function updateIndex(git: Git, paths: string[], ...flags: string[]): Promise<void> {
  if (paths.length === 0) return;
  await git.text(['update-index', ...flags, '-z', '--stdin'], { input: joinRecords(paths) });
}
