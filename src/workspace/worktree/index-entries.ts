import type { Git } from '../git.ts';
import { joinRecords } from '../path-bytes.ts';
import { inspector } from '../working-files.ts';

export type IndexEntry = {
  path: string;
  mode: string;
  object: string;
  isSubmodule: boolean;
  /** Missing because a sparse checkout leaves it out, and not because someone deleted it. */
  isLeftOut: boolean;
};

const SUBMODULE_MODE = '160000';

export async function readIndex(git: Git): Promise<IndexEntry[]> {
  const inspect = inspector(git.folder);
  const records = await git.records(['ls-files', '-z', '--stage', '-t']);
  return records.map((record) => {
    const tab = record.indexOf('\t');
    const [flag, mode = '', object = ''] = record.slice(0, tab).split(' ');
    const path = record.slice(tab + 1);
    const isLeftOut = flag === 'S' && inspect(path) === null;
    return { path, mode, object, isSubmodule: mode === SUBMODULE_MODE, isLeftOut };
  });
}

/** Enters them without their flags and conflicts, so that nothing can hide an edit. */
export async function addToIndex(git: Git, entries: IndexEntry[]): Promise<void> {
  const input = joinRecords(entries.map(({ mode, object, path }) => `${mode} ${object}\t${path}`));
  await git.text(['update-index', '-z', '--index-info'], { input });
}

/** Makes a worktree's index that of its HEAD. The files that are left out stay so. */
export async function resetIndex(git: Git, entries: IndexEntry[]): Promise<void> {
  await git.text(['reset', '--quiet']);
  await markLeftOut(git, entries);
}

export async function markLeftOut(git: Git, entries: IndexEntry[]): Promise<void> {
  const paths = entries.filter(({ isLeftOut }) => isLeftOut).map(({ path }) => path);
  if (paths.length === 0) return;
  await git.text(['update-index', '--skip-worktree', '-z', '--stdin'], { input: joinRecords(paths) });
}
