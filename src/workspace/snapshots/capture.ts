import { createHash } from 'node:crypto';
import { copyFile, readFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../git/git.ts';
import { addToIndex, stageFiles, updateIndex } from '../git/index-entries.ts';
import { backdateIndex, inFolder, type Store, withIndex } from './store.ts';
import { recallListing, type TreeFile } from './trees.ts';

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

type Selection = Omit<Capture, 'name'>;

/** What an index holds, and which of those files differ on disk. `tree` is null when it is not known. */
type Indexed = { tree: string | null; paths: Iterable<string>; touched: string[] };

/**
 * By its file, the index that this process wrote last, and the tree that it holds. Another process may have replaced
 * the file. It is not kept on disk, since after a crash only git can say whether the tree's objects are still there.
 */
const lastWritten = new Map<string, { digest: string; tree: string }>();

/**
 * Stores exactly the files of a folder that `list` finds, and returns their tree. The last index spares reading
 * unchanged ones, and git compares the folder to it while `list` is at work.
 */
export function captureWhileListing(
  store: Store,
  folder: string,
  name: string,
  list: () => Promise<Selection>,
): Promise<string> {
  const lastIndex = join(store.scratch, `last-${shortDigest(folder)}-${shortDigest(name)}`);
  return withIndex(store, async (storeGit, index) => {
    const git = inFolder(storeGit, folder);
    // The last index is only a cache. It may be absent or damaged.
    const comparing = copyIndex(lastIndex, index)
      .then(() => compareIndex(git, index, lastIndex))
      .catch(() => null);
    const selection = await list().finally(() => comparing);
    const indexed = await comparing;
    let tree = indexed && (await writeTree(git, indexed, selection).catch(() => null));
    if (tree === null) {
      await rm(index, { force: true });
      tree = await writeTree(git, { tree: null, paths: [], touched: [] }, selection);
    }
    lastWritten.set(lastIndex, { digest: await digestOf(index), tree });
    await rename(index, lastIndex);
    return tree;
  });
}

/** A test for the names in a scratch folder: whether one is the last index of a capture of this folder. */
export function isLastIndexOf(folder: string): (name: string) => boolean {
  const prefix = `last-${shortDigest(folder)}-`;
  return (name) => name.startsWith(prefix);
}

export async function copyIndex(from: string, to: string): Promise<void> {
  const { mtimeMs } = await stat(from);
  await copyFile(from, to);
  await backdateIndex(to, mtimeMs);
}

function shortDigest(text: string): string {
  return createHash('sha1').update(text).digest('hex').slice(0, 12);
}

async function digestOf(index: string): Promise<string> {
  return createHash('sha1')
    .update(await readFile(index))
    .digest('hex');
}

async function compareIndex(git: Git, index: string, lastIndex: string): Promise<Indexed> {
  const last = lastWritten.get(lastIndex);
  const tree = last && last.digest === (await digestOf(index)) ? last.tree : null;
  const listing = tree === null ? undefined : recallListing(tree);
  const [paths, touched] = await Promise.all([
    listing?.then(({ files }) => files.keys()) ?? git.records(['ls-files', '-z']),
    git.records(['diff-files', '-z', '--name-only']),
  ]);
  return { tree, paths, touched };
}

async function writeTree(
  git: Git,
  { tree, paths, touched }: Indexed,
  { files, pinned, unread }: Selection,
): Promise<string> {
  const remaining = new Set(paths);
  // A tree's listing leaves out a submodule, which an index can hold.
  for (const path of touched) remaining.add(path);
  const changed = new Set(touched);
  const toRead = files.filter((path) => !remaining.delete(path) || changed.has(path));
  for (const path of unread) remaining.delete(path);
  if (tree !== null && remaining.size + toRead.length + pinned.length === 0) return tree;

  await updateIndex(git, [...remaining], '--force-remove');
  await stageFiles(git, toRead);
  await addToIndex(git, pinned);
  return git.text(['write-tree']);
}
