import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { repo } from 'enbanc';

export function untrackedPaths(root: string): Promise<string[]> {
  return new repo.Git(root).records(['ls-files', '-z', '--others', '--exclude-standard']);
}

/** An id of what is at a path. It is empty for anything but a file or a link. */
export async function contentId(root: string, path: string): Promise<string> {
  const stats = repo.statsAt(root, path);
  const hash = createHash('sha256').update(String(stats?.mode));
  try {
    if (stats?.isSymbolicLink()) hash.update(await readlink(repo.onDisk(root, path)));
    else if (stats?.isFile()) await pipeline(createReadStream(repo.onDisk(root, path)), hash, { end: false });
    else return '';
  } catch {
    // It has just been removed.
    return '';
  }
  return hash.digest('hex').slice(0, 16);
}

export async function trackedAmong(root: string, paths: string[]): Promise<string[]> {
  const tracked = new Set(paths.length > 0 ? await new repo.Git(root).records(['ls-files', '-z']) : []);
  return paths.filter((path) => tracked.has(path));
}
