import { copyFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from './git.ts';
import { joinRecords } from './path-bytes.ts';
import { backdateIndex, type Store, withIndex } from './store.ts';

/** Stores exactly these working files, and returns their tree. The last index spares reading unchanged ones. */
export async function captureTree(store: Store, paths: string[]): Promise<string> {
  const lastIndex = lastIndexIn(store.scratch);
  return withIndex(store, async (git, index) => {
    let tree: string;
    try {
      await copyIndex(lastIndex, index);
      tree = await writeTree(git, paths);
    } catch {
      // The last index is only a cache. It may be absent or damaged, or name objects that `git gc` has pruned.
      await rm(index, { force: true });
      await git.text(['read-tree', '--empty']);
      tree = await writeTree(git, paths);
    }
    await rename(index, lastIndex);
    return tree;
  });
}

/** Lets the first capture in one scratch folder start from the last in another, if there was one. */
export function shareLastIndex(fromScratch: string, toScratch: string): Promise<void> {
  return copyIndex(lastIndexIn(fromScratch), lastIndexIn(toScratch)).catch(() => {});
}

function lastIndexIn(scratch: string): string {
  return join(scratch, 'index');
}

async function writeTree(git: Git, paths: string[]): Promise<string> {
  const wanted = new Set(paths);
  const [known, touched] = await Promise.all([
    git.records(['ls-files', '-z']),
    git.records(['diff-files', '-z', '--name-only']),
  ]);
  const gone = known.filter((path) => !wanted.has(path));
  if (gone.length > 0) {
    await git.text(['update-index', '--force-remove', '-z', '--stdin'], { input: joinRecords(gone) });
  }
  const unchanged = new Set(known);
  for (const path of touched) unchanged.delete(path);
  const toRead = paths.filter((path) => !unchanged.has(path));
  if (toRead.length > 0) {
    await git.text(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      input: joinRecords(toRead),
    });
  }
  return git.text(['write-tree']);
}

async function copyIndex(from: string, to: string): Promise<void> {
  const { mtimeMs } = await stat(from);
  await copyFile(from, to);
  await backdateIndex(to, mtimeMs);
}
