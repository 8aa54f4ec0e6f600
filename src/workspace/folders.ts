import {
  closeSync,
  constants,
  lstatSync,
  openSync,
  readSync,
  type Stats,
  statSync,
  unlinkSync,
} from 'node:fs';
import { chmod, mkdir, readdir, rm, rmdir, unlink } from 'node:fs/promises';
import { hasCode } from './error.ts';
import { decodePath, onDisk } from './git/path-bytes.ts';
import { childPath } from './paths.ts';

export type Entry = { path: string; name: string; stats: Stats };
export type Kind = Pick<Stats, 'isFile' | 'isDirectory' | 'isSymbolicLink'>;

const OWNER_ALL = 0o700;
const REPLACEMENT_CHARACTER = '\ufffd';

/** Removes whatever is at the path, read-only folders included. Links are removed, never followed. */
export async function removeFolder(path: string): Promise<void> {
  const file = onDisk(path, '');
  const stats = statsAt(path, '');
  if (stats === null) return;
  if (!stats.isDirectory()) return unlink(file);
  await makeWritable(path, stats);
  for (const { name, kind } of await listFolder(path, '')) {
    if (kind.isDirectory()) await removeFolder(`${path}/${name}`);
    else removeFile(onDisk(path, name));
  }
  // Something that still runs there may have added a file meanwhile.
  await rmdir(file).catch(() => rm(file, { recursive: true, force: true, maxRetries: 3 }));
}

/** One after the other, so a folder may follow those in it. */
export async function removeIfEmpty(folders: string[]): Promise<void> {
  for (const folder of folders) await rmdir(folder).catch(() => {});
}

/** Leaves a real, writable folder at the path, in place of a link or a file. */
export async function ensureFolder(path: string): Promise<void> {
  const stats = statsAt(path, '');
  if (stats?.isDirectory()) return makeWritable(path, stats);
  await removeFolder(path);
  await mkdir(onDisk(path, ''), { recursive: true });
}

/** Everything below `root/folder`, parents first, with paths from the root. Links are not followed. */
export async function* walk(
  root: string,
  folder: string,
  enter: (entry: Entry) => boolean = () => true,
): AsyncGenerator<Entry> {
  for (const entry of await readFolder(root, folder)) {
    yield entry;
    if (entry.stats.isDirectory() && enter(entry)) yield* walk(root, entry.path, enter);
  }
}

/** Null when nothing is there. Synchronous, because a promise for each file costs several times the call. */
export function statsAt(root: string, path: string): Stats | null {
  try {
    return lstatSync(onDisk(root, path), { throwIfNoEntry: false }) ?? null;
  } catch (error) {
    if (hasCode(error, 'ENOTDIR')) return null;
    throw error;
  }
}

/** Null unless the path leads to a file, also through a link. */
export function fileAt(root: string, path: string): Stats | null {
  try {
    const stats = statSync(onDisk(root, path));
    return stats.isFile() ? stats : null;
  } catch {
    return null;
  }
}

/** The first bytes of a file, or those from an offset on, one character for each. Null when it cannot be read. */
export function startOf(root: string, path: string, bytes: number, offset = 0): string | null {
  let file: number | undefined;
  try {
    // A link may lead to a pipe, which would never open.
    file = openSync(onDisk(root, path), constants.O_RDONLY | constants.O_NONBLOCK);
    const buffer = Buffer.allocUnsafe(bytes);
    return buffer.toString('latin1', 0, readSync(file, buffer, 0, bytes, offset));
  } catch {
    return null;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Git stores these two kinds, and no sockets, pipes or devices. */
export function isFileOrLink(stats: Stats | null): boolean {
  return stats !== null && (stats.isFile() || stats.isSymbolicLink());
}

/** The names in a folder, and the kind of thing that each is. */
export async function listFolder(root: string, folder: string): Promise<{ name: string; kind: Kind }[]> {
  const entries = await readdir(onDisk(root, folder), { withFileTypes: true }).catch(() => null);
  if (entries?.every(({ name }) => !name.includes(REPLACEMENT_CHARACTER))) {
    return entries.map((entry) => ({ name: entry.name, kind: entry }));
  }
  // The slow way copes with names that are no UTF-8, and with files that vanish meanwhile.
  return (await readFolder(root, folder)).map(({ name, stats }) => ({ name, kind: stats }));
}

async function readFolder(root: string, folder: string): Promise<Entry[]> {
  const names = await readdir(onDisk(root, folder), 'buffer').catch((error: unknown) => {
    if (hasCode(error, 'ENOENT')) return [];
    throw error;
  });
  return names.map(decodePath).flatMap((name) => {
    const path = childPath(folder, name);
    const stats = statsAt(root, path);
    return stats === null ? [] : [{ path, name, stats }];
  });
}

function removeFile(file: Buffer | string): void {
  try {
    unlinkSync(file);
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
  }
}

async function makeWritable(folder: string, stats: Stats): Promise<void> {
  if ((stats.mode & OWNER_ALL) !== OWNER_ALL) await chmod(onDisk(folder, ''), stats.mode | OWNER_ALL);
}
