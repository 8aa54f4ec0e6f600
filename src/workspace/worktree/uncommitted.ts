import { readFile, readlink } from 'node:fs/promises';
import { isDependencyName } from '../copy/dependency-names.ts';
import { isFileOrLink, statsAt, walk } from '../folders.ts';
import type { Git } from '../git.ts';
import { onDisk } from '../path-bytes.ts';
import { isWithin, repositoryPath } from '../paths.ts';
import { listWorkingFiles } from '../working-files.ts';
import { findCommit, treeToCommit } from './commits.ts';
import { readIndex } from './index-entries.ts';
import { withScratchStore } from './scratch.ts';

/** The paths at which a worktree's files differ from its HEAD and from its branch, or its index from its HEAD. */
export async function listUncommitted(git: Git, branch: string): Promise<string[]> {
  const tree = await treeToCommit(git.folder);
  const differingFrom = (commit: string): Promise<string[]> =>
    git.records(['diff-tree', '-r', '-z', '--name-only', commit, tree]);
  const staged = await git.records(['diff-index', '--cached', '-z', '--name-only', 'HEAD', '--']);
  // After an agent has switched branch, the result is committed on another than HEAD's.
  const tip = await findCommit(git, `refs/heads/${branch}`);
  const isOnBranch = tip !== null && (await differingFrom(tip)).length === 0;
  return [...new Set([...staged, ...(isOnBranch ? [] : await differingFrom('HEAD'))])];
}

/**
 * Work in a worktree that no commit of it can hold: repositories nested in it, and files of submodules and of
 * `copied` paths that are not as in the user's checkout.
 */
export async function listUncommittable(git: Git, origin: string, copied: string[]): Promise<string[]> {
  const root = git.folder;
  const { files, repositories } = await withScratchStore(root, (store) => listWorkingFiles(store, []));
  const nested = repositories.flatMap(({ folder }) => (folder === '' ? [] : [`${folder}/.git`]));
  const submodules = (await readIndex(git)).filter(({ isSubmodule }) => isSubmodule);
  const inSubmodules = files.filter((file) => submodules.some(({ path }) => isWithin(file, path)));
  const working = new Set(files);
  const ignoredCopies = (await listCopies(root, copied)).filter((file) => !working.has(file));

  const found = nested.filter((path) => statsAt(root, path) !== null);
  for (const file of [...inSubmodules, ...ignoredCopies]) {
    if (!(await isSameFile(root, origin, file))) found.push(file);
  }
  return found;
}

export async function listIgnored(git: Git): Promise<string[]> {
  return git.records(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
}

/** Links and dependencies are left out, since copying them rewrites them. */
async function listCopies(root: string, copied: string[]): Promise<string[]> {
  const files: string[] = [];
  for (const path of copied.flatMap((wish) => repositoryPath(wish) ?? [])) {
    const stats = statsAt(root, path);
    if (stats?.isFile()) files.push(path);
    if (!stats?.isDirectory() || path.split('/').some(isDependencyName)) continue;
    for await (const entry of walk(root, path, ({ name }) => !isDependencyName(name))) {
      if (entry.stats.isFile()) files.push(entry.path);
    }
  }
  return files;
}

async function isSameFile(root: string, origin: string, path: string): Promise<boolean> {
  if (!isFileOrLink(statsAt(origin, path))) return false;
  const isLink = statsAt(root, path)?.isSymbolicLink();
  const read = (folder: string): Promise<Buffer> =>
    isLink ? readlink(onDisk(folder, path), 'buffer') : readFile(onDisk(folder, path));
  const theirs = await read(origin).catch(() => null);
  return theirs?.equals(await read(root)) ?? false;
}
