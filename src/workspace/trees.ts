import type { Git } from './git.ts';
import { repositoryPath } from './paths.ts';

export type TreeFile = { path: string; blob: string; isLink: boolean };

export const LINK_MODE = '120000';
const NEWLINE = 0x0a;

export async function listTree(git: Git, tree: string): Promise<TreeFile[]> {
  return parseListing(await git.records(['ls-tree', '-r', '-z', tree]));
}

/** Null when the path is not a file of the tree. A link reads as its target. */
export async function readTreeFile(git: Git, tree: string, path: string): Promise<Buffer | null> {
  const wanted = repositoryPath(path);
  if (wanted === null) return null;
  const [file] = parseListing(await git.records(['ls-tree', '-z', tree, '--', wanted]));
  return file === undefined ? null : git.bytes(['cat-file', 'blob', file.blob]);
}

/** The contents of many files by path, for the price of one process. */
export async function readTreeFiles(git: Git, files: TreeFile[]): Promise<Map<string, string>> {
  const contents = new Map<string, string>();
  if (files.length === 0) return contents;
  const input = files.map(({ blob }) => `${blob}\n`).join('');
  const output = await git.bytes(['cat-file', '--batch=%(objectsize)'], { input });
  let offset = 0;
  for (const { path, blob } of files) {
    const start = output.indexOf(NEWLINE, offset) + 1;
    const size = Number(output.toString('latin1', offset, start));
    if (Number.isNaN(size)) throw new Error(`The object ${blob} of ${path} is missing from the repository.`);
    contents.set(path, output.toString('utf8', start, start + size));
    offset = start + size + 1;
  }
  return contents;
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

function parseListing(records: string[]): TreeFile[] {
  return records.flatMap((record) => {
    const tab = record.indexOf('\t');
    const [mode, type, blob = ''] = record.slice(0, tab).split(' ');
    return type === 'blob' ? [{ path: record.slice(tab + 1), blob, isLink: mode === LINK_MODE }] : [];
  });
}
