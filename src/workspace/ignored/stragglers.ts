import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { startOf, statsAt } from '../folders.ts';

/** An installer writes a package's files one right after the other. Only npm may wait for the network in between. */
const LONGEST_PAUSE_MS = { disk: 1000, network: 10_000 };
const LARGEST_MANIFEST_BYTES = 2 ** 18;
const INSTALL_SCRIPT = /"(pre|post)?install"\s*:/;

/**
 * The files of an installed Node package that were written well after the rest, and not by its installer.
 * This holds whatever installs have followed, though each of them renews the marks of the whole folder.
 */
export function findStragglers(
  root: string,
  home: string,
  paths: string[],
  timeOf: (path: string) => number,
): string[] {
  if (!paths.includes(`${home}/package.json`)) return [];
  const inOrder = paths.toSorted((one, other) => timeOf(one) - timeOf(other));
  // Files that are linked or copied from a store may keep their times from there.
  const madeAt = statsAt(root, home)?.birthtimeMs || Infinity;
  const afterPause = (ms: number): string[] => {
    const first = inOrder.findIndex(
      (path, index) => index > 0 && timeOf(path) - Math.max(madeAt, timeOf(inOrder[index - 1] ?? '')) > ms,
    );
    return first === -1 ? [] : inOrder.slice(first);
  };
  const late = afterPause(LONGEST_PAUSE_MS.disk);
  if (late.length === 0 || buildsItself(root, home)) return [];

  const project = home.slice(0, home.indexOf('node_modules/'));
  const lockfile = join(root, project, 'node_modules/.package-lock.json');
  if (!existsSync(lockfile)) return late;
  try {
    const { integrity } = JSON.parse(readFileSync(lockfile, 'utf8')).packages[home.slice(project.length)];
    const archive = gunzipSync(readFileSync(inNpmCache(integrity)));
    return late.slice(late.findLastIndex((path) => holds(archive, readFileSync(join(root, path)))) + 1);
  } catch {
    // The cache may have lost it, and a project without a lockfile forgets its digest.
    return afterPause(LONGEST_PAUSE_MS.network);
  }
}

function buildsItself(root: string, home: string): boolean {
  const manifest = startOf(root, `${home}/package.json`, LARGEST_MANIFEST_BYTES) ?? '';
  return INSTALL_SCRIPT.test(manifest) || existsSync(join(root, home, 'binding.gyp'));
}

function inNpmCache(integrity: string): string {
  const [algorithm = '', digest = ''] = integrity.split(/[- ]/);
  const name = Buffer.from(digest, 'base64')
    .toString('hex')
    .replace(/^(..)(..)/, '$1/$2/');
  const cache = process.env.npm_config_cache ?? process.env.NPM_CONFIG_CACHE ?? join(homedir(), '.npm');
  return join(cache, '_cacache/content-v2', algorithm, name);
}

/** In a tar archive, a file follows a header that ends in zeros, and is padded with zeros to whole blocks. */
function holds(archive: Buffer, file: Buffer): boolean {
  const text = file.toString('latin1');
  // npm mends the line ending of a script's first line.
  return [text, text.replace(/^#!.*/, '$&\r')].some((each) =>
    archive.includes(`\0${each}${each.length % 512 === 0 ? '' : '\0'}`, 0, 'latin1'),
  );
}
