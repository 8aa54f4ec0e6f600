import type { Git } from '../git/git.ts';
import { addToIndex } from '../git/index-entries.ts';
import { parentOf, parentsOf, repositoryPath } from '../paths.ts';
import { RecentAnswers } from './recent-answers.ts';
import { type Store, withIndex } from './store.ts';

export type TreeFile = { path: string; mode: string; object: string };
/** New versions by path. Null removes a file. */
export type TreeEdits = Map<string, TreeFile | null>;
export type Listing = {
  files: ReadonlyMap<string, TreeFile>;
  folders: ReadonlySet<string>;
  links: TreeFile[];
};

export const LINK_MODE = '120000';
const MODE_DIGITS = 6;
const NEWLINE = 0x0a;

/** The base, the candidate and the one before it. Every reviewer's copy asks for the same ones. */
const LISTINGS_KEPT = 3;
const recentListings = new RecentAnswers<Listing>(LISTINGS_KEPT);

/** `tree` is an object's id, never a name, since what it holds is remembered. */
export function listTree(git: Git, tree: string): Promise<Listing> {
  return recentListings.get(tree, () => readListing(git, tree));
}

/** The listing of a tree, if that can be had without asking git. */
export function recallListing(tree: string): Promise<Listing> | undefined {
  return recentListings.peek(tree);
}

/** Null when the path is not a file of the tree. A link reads as its target. */
export async function readTreeFile(git: Git, tree: string, path: string): Promise<Buffer | null> {
  const wanted = repositoryPath(path);
  if (wanted === null) return null;
  const listed = (await recallListing(tree))?.files.get(wanted);
  const [file] = listed ? [listed] : await findTreeFiles(git, tree, [wanted]);
  return file === undefined ? null : git.bytes(['cat-file', 'blob', file.object]);
}

export async function findTreeFiles(git: Git, tree: string, paths: string[]): Promise<TreeFile[]> {
  return parseListing(await git.records(['ls-tree', '-z', tree, '--', ...paths]));
}

/** The contents of many files by path, for the price of one process. */
export async function readTreeFiles(git: Git, files: TreeFile[]): Promise<Map<string, string>> {
  const contents = new Map<string, string>();
  if (files.length === 0) return contents;
  const input = files.map(({ object }) => `${object}\n`).join('');
  const output = await git.bytes(['cat-file', '--batch=%(objectsize)'], { input });
  let offset = 0;
  for (const { path, object } of files) {
    const start = output.indexOf(NEWLINE, offset) + 1;
    const size = Number(output.toString('latin1', offset, start));
    if (Number.isNaN(size))
      throw new Error(`The object ${object} of ${path} is missing from the repository.`);
    contents.set(path, output.toString('utf8', start, start + size));
    offset = start + size + 1;
  }
  return contents;
}

export async function editTree(store: Store, tree: string, edits: TreeEdits): Promise<string> {
  if (edits.size === 0) return tree;
  const removal = { mode: '0', object: '0'.repeat(tree.length) };
  return withIndex(store, async (git) => {
    await git.text(['read-tree', tree]);
    await addToIndex(
      git,
      [...edits].map(([path, file]) => ({ ...(file ?? removal), path })),
    );
    return git.text(['write-tree']);
  });
}

/** Whether a file at the path would hide one of the listing's files, or lie beyond one. */
export function collides({ files, folders }: Pick<Listing, 'files' | 'folders'>, path: string): boolean {
  return folders.has(path) || [...parentsOf(path), path].some((step) => files.has(step));
}

/** A last line counts whether or not a newline ends it. */
export function countLines(content: Buffer): number {
  let lines = 0;
  for (let start = 0; start < content.length; lines += 1) {
    const end = content.indexOf(NEWLINE, start);
    start = end === -1 ? content.length : end + 1;
  }
  return lines;
}

async function readListing(git: Git, tree: string): Promise<Listing> {
  const files = new Map<string, TreeFile>();
  const folders = new Set<string>();
  const links: TreeFile[] = [];
  for (const file of parseListing(await git.records(['ls-tree', '-r', '-z', tree]))) {
    files.set(file.path, file);
    if (file.mode === LINK_MODE) links.push(file);
    if (folders.has(parentOf(file.path))) continue;
    for (const folder of parentsOf(file.path)) folders.add(folder);
  }
  return { files, folders, links };
}

/** A record reads `MODE TYPE ID`, a tab, and the path. */
function parseListing(records: string[]): TreeFile[] {
  const blobs = records.filter((record) => record.startsWith(' blob ', MODE_DIGITS));
  return blobs.map((record) => {
    const tab = record.indexOf('\t');
    const object = record.slice(record.lastIndexOf(' ', tab) + 1, tab);
    return { path: record.slice(tab + 1), mode: record.slice(0, MODE_DIGITS), object };
  });
}
