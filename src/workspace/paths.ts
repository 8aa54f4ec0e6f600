import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, posix, resolve } from 'node:path';
import picomatch from 'picomatch';

const MAX_LINKS = 40;

/** Whether a path is the folder or lies below it. Both are absolute, or both relative. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** A test for paths that lie in one of these files or folders, or match one that has `*` or `?` in it. */
export function anyOf(places: string[]): (path: string) => boolean {
  const patterns = places
    .filter((place) => /[*?]/.test(place))
    .map((place) => picomatch(place, { dot: true }));
  return (path) => places.some((place) => isWithin(path, place)) || patterns.some((matches) => matches(path));
}

/** Finds the one of many files and folders that a path is or lies in. Each folder is looked up once. */
export function enclosing(places: Iterable<string>): (path: string) => string | null {
  const known = new Set(places);
  const byFolder = new Map<string, string | null>([['', null]]);
  function find(path: string): string | null {
    const folder = parentOf(path);
    if (!byFolder.has(folder)) byFolder.set(folder, find(folder));
    return byFolder.get(folder) ?? (known.has(path) ? path : null);
  }
  return known.size === 0 ? () => null : find;
}

/** `a/b/c` gives `a` and `a/b`. */
export function parentsOf(path: string): string[] {
  const names = path.split('/');
  return names.slice(1).map((_, depth) => names.slice(0, depth + 1).join('/'));
}

/** Empty for a path at the root. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function childPath(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

/** A path as git spells it, or null when it names nothing below the root. */
export function repositoryPath(path: string): string | null {
  const normal = posix.normalize(path).replace(/(?<=.)\/$/, '');
  const outside = normal === '.' || isWithin(normal, '..') || normal.startsWith('/');
  return outside || normal.includes('\0') ? null : normal;
}

/** Where a write to the path would land. Unlike `realpath`, it also answers for a path that does not exist. */
export async function destinationOf(path: string, linksLeft: number = MAX_LINKS): Promise<string> {
  const real = await realpath(path).catch(() => null);
  if (real !== null) return real;
  const folder = await destinationOf(dirname(path), linksLeft);
  const target = linksLeft > 0 ? await readlink(path).catch(() => null) : null;
  return target === null
    ? join(folder, basename(path))
    : destinationOf(resolve(folder, target), linksLeft - 1);
}
