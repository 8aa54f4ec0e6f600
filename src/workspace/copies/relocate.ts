import { isUtf8 } from 'node:buffer';
import type { Stats } from 'node:fs';
import { readFile, readlink, symlink, unlink, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { ensureFolder, statsAt, walk } from '../folders.ts';
import { onDisk } from '../git/path-bytes.ts';
import { destinationOf, isWithin } from '../paths.ts';
import { findAliases } from './aliases.ts';
import type { Original } from './originals.ts';
import type { Site } from './site.ts';

/** A folder of the user's, and its counterpart in the copy. */
type Move = { from: string; to: string };

/** Where installers write absolute paths: launchers, Python's editable installs, and the list of files that a reinstall removes. */
const HOLDS_PATHS =
  /(^|\/)(\.?bin\/[^/]+|[^/]+\.(pth|egg-link)|__editable__[^/]*\.py|direct_url\.json|RECORD)$/;
/** What CMake, Meson and `configure` write. With these turned, a build makes the rest again, since its sources are newer. */
const BUILD_RULES =
  /(^|\/)(CMakeCache\.txt|CMakeFiles\/.*\.(txt|internal|rsp)|(GNUm|M)akefile2?|config\.status|[^/]+\.(cmake|make|mk|ninja|d|Pl?o))$/;
const MAX_LAUNCHER_BYTES = 1_000_000;
const MAX_SHEBANG_LENGTH = 127;

/** Turns all that leads from a fresh copy of an ignored file or folder to the user's files toward the copy's own. */
export async function relocate(
  site: Site,
  original: Pick<Original, 'path' | 'source'>,
  originals: Original[],
): Promise<void> {
  const { root, folder } = site;
  const top = statsAt(folder, original.path);
  if (!top || !(top.isDirectory() || holdsPaths(original.path, top))) return;
  const moves = originals
    .filter(({ isLink }) => !isLink)
    .map(({ path, source }) => ({ from: source, to: join(folder, path) }))
    .concat({ from: root, to: folder })
    .sort((one, other) => other.from.length - one.from.length);
  const aliasesIn = findAliases(root);
  const move = async (text: string): Promise<string> =>
    movePaths(text, [...moves, ...(await aliasesIn(text)).map((from) => ({ from, to: folder }))]);
  if (top.isFile()) return rewrite(join(folder, original.path), top, move);
  await ensureFolder(join(folder, original.path));
  for await (const entry of walk(folder, original.path)) {
    const file = join(folder, entry.path);
    if (entry.stats.isDirectory()) {
      await ensureFolder(file);
    } else if (entry.stats.isSymbolicLink()) {
      await relink(file, join(original.source, relative(original.path, entry.path)), root, moves);
    } else if (entry.name === '.git') {
      // Such a file points at a git folder of the user's.
      await unlink(onDisk(file, ''));
    } else if (entry.name.endsWith('.tsbuildinfo')) {
      // TypeScript would believe it, and not write again the output that a copy lacks or has in an older version.
      await unlink(onDisk(file, ''));
    } else if (holdsPaths(entry.path, entry.stats)) {
      await rewrite(file, entry.stats, move);
    }
  }
}

function holdsPaths(path: string, stats: Stats): boolean {
  if (!stats.isFile()) return false;
  return BUILD_RULES.test(path) || (HOLDS_PATHS.test(path) && stats.size <= MAX_LAUNCHER_BYTES);
}

async function relink(link: string, originalLink: string, root: string, moves: Move[]): Promise<void> {
  const file = onDisk(link, '');
  const target = await readlink(file);
  const destination = await destinationOf(resolve(dirname(originalLink), target));
  const move = moves.find(({ from }) => isWithin(destination, from));
  await unlink(file);
  if (move !== undefined) {
    const counterpart = join(move.to, relative(move.from, destination));
    await symlink(relative(dirname(link), counterpart) || '.', file);
  } else if (!isWithin(root, destination)) {
    // Such as a virtual environment's interpreter. A link to a folder above the checkout is not put back.
    await symlink(destination, file);
  }
}

async function rewrite(path: string, stats: Stats, move: (text: string) => Promise<string>): Promise<void> {
  const file = onDisk(path, '');
  const bytes = await readFile(file);
  if (!isUtf8(bytes) || bytes.includes(0)) return;
  const text = bytes.toString();
  const moved = await move(text);
  if (moved === text) return;
  await unlink(file);
  await writeFile(file, withRunnableShebang(moved), { mode: stats.mode });
  // A build would run again every step that depends on a newer file, such as a download.
  await utimes(file, stats.atime, stats.mtime);
}

function movePaths(text: string, moves: Move[]): string {
  const folders = moves.map(({ from }) => from.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  // A compiler's flag, such as `-I`, has no space before its path.
  const wholeFolder = new RegExp(`(?=/)(?<=^|[^\\w.-]|\\s-[A-Za-z]+)(${folders.join('|')})(?![\\w.-])`, 'g');
  return text.replaceAll(wholeFolder, (folder) => moves.find(({ from }) => from === folder)?.to ?? folder);
}

/** The kernel takes no interpreter whose path is long or has a space. This is pip's own way around that. */
function withRunnableShebang(script: string): string {
  return script.replace(/^#!(\/.*\/bin\/python[\d.]*)$/m, (line, python: string) => {
    if (line.length <= MAX_SHEBANG_LENGTH && !python.includes(' ')) return line;
    return `#!/bin/sh\n'''exec' "${python.replaceAll(/["$`\\]/g, '\\$&')}" "$0" "$@"\n' '''`;
  });
}
