import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { statsAt } from '../folders.ts';
import { Git } from '../git/git.ts';
import { onDisk } from '../git/path-bytes.ts';

export function untrackedPaths(root: string): Promise<string[]> {
  return new Git(root).records(['ls-files', '-z', '--others', '--exclude-standard']);
}

/** An id of what is at a path. It is empty for anything but a file or a link. */
export async function contentId(root: string, path: string): Promise<string> {
  const stats = statsAt(root, path);
  const hash = createHash('sha256').update(String(stats?.mode));
  try {
    if (stats?.isSymbolicLink()) hash.update(await readlink(onDisk(root, path)));
    else if (stats?.isFile()) await pipeline(createReadStream(onDisk(root, path)), hash, { end: false });
    else return '';
  } catch {
    // It has just been removed.
    return '';
  }
  return hash.digest('hex').slice(0, 16);
}

export async function trackedAmong(root: string, paths: string[]): Promise<string[]> {
  const tracked = new Set(paths.length > 0 ? await new Git(root).records(['ls-files', '-z']) : []);
  return paths.filter((path) => tracked.has(path));
}
