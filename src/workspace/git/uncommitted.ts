import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { anyOf, childPath, enclosing, isWithin } from '../paths.ts';
import { copyIndex } from '../snapshots/capture.ts';
import { withScratchFolder } from '../snapshots/store.ts';
import { listWorkingFiles, type WorkingFiles } from '../snapshots/working-files.ts';
import type { Git } from './git.ts';
import { emptyTree, findCommit } from './history.ts';
import { addToIndex, type IndexEntry, parseIndex, stageFiles, updateIndex } from './index-entries.ts';

export type Uncommitted = {
  /** What a commit of the checkout's repository could take. A submodule is among them once its HEAD has moved. */
  paths: string[];
  /** Files that differ from their submodule's HEAD. */
  inSubmodules: string[];
};

/**
 * Where files differ from HEAD, as git would commit them: a converted line ending or an LFS pointer is no
 * difference, and no flag in the index hides one. It writes nothing to the repository.
 */
export async function listUncommitted(
  { files, repositories }: Pick<WorkingFiles, 'files' | 'repositories'>,
  scratch: string,
): Promise<Uncommitted> {
  const found: Uncommitted = { paths: [], inSubmodules: [] };
  for (const { folder, git, indexRecords } of repositories.filter(
    (each) => each.folder === '' || each.isSubmodule,
  )) {
    const start = folder === '' ? 0 : folder.length + 1;
    const own = files
      .filter((path) => folder === '' || isWithin(path, folder))
      .map((path) => path.slice(start));
    const differing = await withScratchFolder({ scratch }, (temporary) =>
      listDiffering(git, parseIndex(git.folder, indexRecords), own, join(temporary, 'index')),
    );
    const paths = differing.map((path) => childPath(folder, path));
    if (folder === '') found.paths = paths;
    else found.inSubmodules = found.inSubmodules.concat(paths);
  }
  return found;
}

/** The same for any repository, as one list of what a commit there could take. */
export async function uncommittedPaths(root: string, exclude: string[] = []): Promise<string[]> {
  const isExcluded = anyOf(exclude);
  const { paths } = await listUncommitted(await listWorkingFiles(root, exclude), tmpdir());
  return paths.filter((path) => !isExcluded(path));
}

/** The user's git on a private index, which must come out the same whatever their settings. */
export function onIndex(git: Git, index: string): Git {
  return git
    .with({ GIT_INDEX_FILE: index })
    .withSettings('core.splitIndex=false', 'core.safecrlf=false', 'core.ignoreStat=false');
}

/** A copy of the user's index knows which files need no reading. */
export async function copyUsersIndex(user: Git, index: string): Promise<void> {
  const original = await user.path('index');
  if (existsSync(original)) await copyIndex(original, index);
}

async function listDiffering(
  user: Git,
  entries: IndexEntry[],
  files: string[],
  index: string,
): Promise<string[]> {
  await copyUsersIndex(user, index);
  const git = onIndex(user, index);
  await addToIndex(
    git,
    entries.filter(({ isFlagged, isLeftOut }) => isFlagged && !isLeftOut),
  );

  const submodules = new Set(entries.filter(({ isSubmodule }) => isSubmodule).map(({ path }) => path));
  const submoduleOf = enclosing(submodules);
  const present = new Set(files.filter((path) => submoduleOf(path) === null));
  const tracked = new Set(entries.map(({ path }) => path));
  const touched = await git.records(['diff-files', '-z', '--name-only', '--ignore-submodules=dirty']);
  const isThere = (path: string): boolean => present.has(path) || submodules.has(path);
  await updateIndex(
    git,
    touched.filter((path) => !isThere(path)),
    '--force-remove',
  );
  const added = [...present].filter((path) => !tracked.has(path));
  await stageFiles(git, [...touched.filter(isThere), ...added], '--info-only');

  const options = ['--cached', '-z', '--name-only', '--no-renames', '--ignore-submodules=none'];
  const against = (tree: string): Promise<string[]> => git.records(['diff-index', ...options, tree, '--']);
  // A repository with no commit is rare, so it is the one that costs more processes.
  return against('HEAD').catch(async () =>
    against((await findCommit(git, 'HEAD')) ?? (await emptyTree(git))),
  );
}
