import type { Stats } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { isFileOrLink, statsAt, walk } from '../folders.ts';
import { anyOf, childPath, isWithin, parentOf, parentsOf } from '../paths.ts';
import type { NestedRepository } from '../snapshots/working-files.ts';
import { type IgnoredKind, isCacheName, kindOf } from './kinds.ts';

export type FileTimes = Pick<Stats, 'size' | 'mtimeMs' | 'ctimeMs' | 'birthtimeMs'>;

/** A file or folder of the checkout that snapshots leave out. */
export type Ignored = {
  path: string;
  /** Where it really is, since the path may be a link. */
  source: string;
  kind: IgnoredKind;
  /** By path from the root. Empty for caches and compilers' folders, which nobody edits, for a link to the project's own files, and when it is too large. */
  files: Map<string, FileTimes>;
  /** A data set, or another checkout. No copy gets it unasked. */
  isTooLarge: boolean;
};

const IGNORED = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
const MOST_FILES = 50_000;
const MOST_BYTES = 2 ** 30;

/** All that git ignores in a checkout, and the paths of `alsoLeftOut`. No entry lies inside another. */
export async function surveyIgnored(
  root: string,
  repositories: NestedRepository[],
  alsoLeftOut: string[],
  exclude: string[],
): Promise<Ignored[]> {
  const listed: string[] = [];
  for (const { folder, git } of repositories) {
    for (const name of await git.records(IGNORED)) listed.push(childPath(folder, name.replace(/\/$/, '')));
  }
  // Git also lists a folder that holds nothing but ignored ones, whose own name tells nothing.
  const holders = new Set(listed.flatMap(parentsOf));
  // A tool's folder that ignores itself, such as `.pytest_cache`, is listed with its parts, and is still one thing.
  for (const folder of listed.filter((path) => path.endsWith('/.gitignore')).map(parentOf))
    if (kindOf(root, folder) !== 'other') holders.delete(folder);
  const paths = new Set([...listed.filter((path) => !holders.has(path)), ...alsoLeftOut]);
  const isExcluded = anyOf(exclude);
  const found: Ignored[] = [];
  for (const path of paths) {
    const holdsOwnFiles = exclude.some((own) => isWithin(own, path));
    if (isExcluded(path) || holdsOwnFiles || parentsOf(path).some((parent) => paths.has(parent))) continue;
    const entry = await describeIgnored(root, path);
    if (entry) found.push(entry);
  }
  // What a link shows of the project's own files is not ignored, and an edit to it is no hidden one.
  const isOwn = (source: string): boolean =>
    isWithin(source, root) && !found.some(({ path }) => isWithin(source, join(root, path)));
  return found.map((entry) =>
    entry.source !== join(root, entry.path) && isOwn(entry.source) ? { ...entry, files: new Map() } : entry,
  );
}

/** Null for a path that leads nowhere, or to a folder above the checkout. */
export async function describeIgnored(root: string, path: string): Promise<Ignored | null> {
  const source = await realpath(join(root, path)).catch(() => null);
  const stats = source === null ? null : statsAt(source, '');
  if (source === null || stats === null || isWithin(root, source)) return null;
  const kind = kindOf(root, path);
  const entry: Ignored = { path, source, kind, files: new Map(), isTooLarge: false };
  if (kind === 'cache' || kind === 'compiled') return entry;
  if (!stats.isDirectory()) {
    if (!stats.isFile()) return null;
    return { ...entry, files: new Map([[path, timesOf(stats)]]), isTooLarge: stats.size > MOST_BYTES };
  }

  const unlisted = { ...entry, files: new Map(), isTooLarge: true };
  let bytes = 0;
  try {
    for await (const file of walk(source, '', ({ name }) => !isCacheName(name) && name !== '.git')) {
      const isAnotherCheckout = file.name === '.git' && !file.stats.isDirectory();
      bytes += file.stats.size;
      const isOverLimit = bytes > MOST_BYTES || entry.files.size > MOST_FILES;
      if (kind !== 'dependencies' && (isAnotherCheckout || isOverLimit)) return unlisted;
      if (isFileOrLink(file.stats) && !isCacheName(file.name)) {
        entry.files.set(`${path}/${file.path}`, timesOf(file.stats));
      }
    }
  } catch {
    // A folder that cannot be read, such as a database's, cannot be copied either.
    return unlisted;
  }
  return entry;
}

function timesOf({ size, mtimeMs, ctimeMs, birthtimeMs }: Stats): FileTimes {
  return { size, mtimeMs, ctimeMs, birthtimeMs };
}
