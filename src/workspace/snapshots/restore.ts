import { rmdir, unlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { WorkspaceError } from '../error.ts';
import { isFileOrLink, walk } from '../folders.ts';
import { joinRecords, onDisk } from '../git/path-bytes.ts';
import { parentsOf } from '../paths.ts';
import { inFolder, type Store, withIndex } from './store.ts';
import { inspector, listWorkingFiles } from './working-files.ts';

export type RestorePlan = {
  tree: string;
  write: string[];
  remove: string[];
  /** The files that the writes would destroy, ignored ones included. They must be saved first. */
  inTheWay: string[];
};

/** Works out how to get from the present tree to another, and changes nothing. */
export async function planRestore(
  store: Store,
  root: string,
  { present, tree, includes }: { present: string; tree: string; includes(path: string): boolean },
): Promise<RestorePlan> {
  const differing = async (filter: string): Promise<string[]> =>
    (await store.git.records(['diff-tree', '-r', '-z', '--name-only', filter, present, tree])).filter(
      includes,
    );
  const write = await differing('--diff-filter=AMT');
  const remove = await differing('--diff-filter=D');
  return { tree, write, remove, inTheWay: await findInTheWay(root, write) };
}

export async function applyRestore(
  store: Store,
  root: string,
  { tree, write, remove }: RestorePlan,
): Promise<void> {
  // Ignore rules go back first. A file that only shows because its rule was dropped stays.
  await removeFiles(root, remove.filter(isIgnoreFile));
  await writeFiles(store, root, tree, write.filter(isIgnoreFile));

  const visible = new Set((await listWorkingFiles(root)).files);
  const unwanted = remove.filter((path) => visible.has(path));
  await removeFiles(root, unwanted);
  await writeFiles(store, root, tree, write);
}

function isIgnoreFile(path: string): boolean {
  return basename(path) === '.gitignore';
}

async function findInTheWay(root: string, paths: string[]): Promise<string[]> {
  const inspect = inspector(root);
  const files = new Set<string>();
  for (const path of paths) {
    const file = [...parentsOf(path), path].find((step) => isFileOrLink(inspect(step)));
    if (file !== undefined) files.add(file);
    if (!inspect(path)?.isDirectory()) continue;
    for await (const entry of walk(root, path)) {
      if (entry.name === '.git') throw repositoryInTheWay(join(root, path));
      if (isFileOrLink(entry.stats)) files.add(entry.path);
    }
  }
  return [...files];
}

function repositoryInTheWay(folder: string): WorkspaceError {
  return new WorkspaceError(
    `Restoring would replace the folder ${folder} with a file, and no snapshot can keep the git repository ` +
      'in it. Nothing was changed. Move the folder away, then try again.',
  );
}

async function removeFiles(root: string, paths: string[]): Promise<void> {
  for (const path of paths) {
    await unlink(onDisk(root, path));
  }
  const deepestFirst = [...new Set(paths.flatMap(parentsOf))].sort().reverse();
  for (const folder of deepestFirst) {
    // This fails, as it should, for a folder that still holds something.
    await rmdir(onDisk(root, folder)).catch(() => {});
  }
}

async function writeFiles(store: Store, root: string, tree: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  await withIndex(store, async (git) => {
    await git.text(['read-tree', tree]);
    await inFolder(git, root).text(['checkout-index', '--force', '-z', '--stdin'], {
      input: joinRecords(paths),
    });
  });
}
