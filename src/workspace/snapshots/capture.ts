import { createHash } from 'node:crypto';
import { copyFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../git/git.ts';
import { addToIndex, stageFiles, updateIndex } from '../git/index-entries.ts';
import { backdateIndex, inFolder, type Store, withIndex } from './store.ts';
import type { TreeFile } from './trees.ts';

export type Capture = {
  /** Captures under one name share an index. */
  name: string;
  /** Read from the folder. */
  files: string[];
  /** Entered as given, whatever is on disk. */
  pinned: TreeFile[];
  /** Left as they were at the last capture, or else left out. */
  unread: string[];
};

/** Stores exactly these files of a folder, and returns their tree. The last index spares reading unchanged ones. */
export function captureTree(store: Store, folder: string, capture: Capture): Promise<string> {
  const lastIndex = join(
    store.scratch,
    `last-${createHash('sha1').update(capture.name).digest('hex').slice(0, 12)}`,
  );
  return withIndex(store, async (storeGit, index) => {
    const git = inFolder(storeGit, folder);
    let tree: string;
    try {
      await copyIndex(lastIndex, index);
      tree = await writeTree(git, capture);
    } catch {
      // The last index is only a cache. It may be absent or damaged.
      await rm(index, { force: true });
      await git.text(['read-tree', '--empty']);
      tree = await writeTree(git, capture);
    }
    await rename(index, lastIndex);
    return tree;
  });
}

export async function copyIndex(from: string, to: string): Promise<void> {
  const { mtimeMs } = await stat(from);
  await copyFile(from, to);
  await backdateIndex(to, mtimeMs);
}

async function writeTree(git: Git, { files, pinned, unread }: Capture): Promise<string> {
  const [known, touched] = await Promise.all([
    git.records(['ls-files', '-z']),
    git.records(['diff-files', '-z', '--name-only']),
  ]);
  const remaining = new Set(known);
  const changed = new Set(touched);
  const toRead = files.filter((path) => !remaining.delete(path) || changed.has(path));
  for (const path of unread) remaining.delete(path);

  await updateIndex(git, [...remaining], '--force-remove');
  await stageFiles(git, toRead);
  await addToIndex(git, pinned);
  return git.text(['write-tree']);
}
