import { isUtf8 } from 'node:buffer';
import { readFile, readlink, symlink, unlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { type Entry, ensureFolder, statsAt, walk } from '../folders.ts';
import { onDisk } from '../git/path-bytes.ts';
import { destinationOf, isWithin } from '../paths.ts';
import type { Original } from './originals.ts';
import type { Site } from './site.ts';

/** A folder of the user's, and its counterpart in the copy. */
type Move = { from: string; to: string };

/** Where installers write absolute paths: launchers, Python's editable installs, and the list of files that a reinstall removes. */
const HOLDS_PATHS =
  /(^|\/)(\.?bin\/[^/]+|[^/]+\.(pth|egg-link)|__editable__[^/]*\.py|direct_url\.json|RECORD)$/;
const MAX_LAUNCHER_BYTES = 1_000_000;
const MAX_SHEBANG_LENGTH = 127;

/** Turns all that leads from a fresh copy of a dependency to the user's files toward the copy's own. */
export async function relocate(site: Site, original: Original, originals: Original[]): Promise<void> {
  const { root, folder } = site;
  if (!statsAt(folder, original.path)?.isDirectory()) return;
  const moves = originals
    .map(({ path, source }) => ({ from: source, to: join(folder, path) }))
    .concat({ from: root, to: folder })
    .sort((one, other) => other.from.length - one.from.length);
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
    } else if (entry.stats.isFile() && HOLDS_PATHS.test(entry.path)) {
      await rewrite(file, entry, moves);
    }
  }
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

async function rewrite(path: string, { stats }: Entry, moves: Move[]): Promise<void> {
  if (stats.size > MAX_LAUNCHER_BYTES) return;
  const file = onDisk(path, '');
  const bytes = await readFile(file);
  if (!isUtf8(bytes) || bytes.includes(0)) return;
  const text = bytes.toString();
  const moved = movePaths(text, moves);
  if (moved === text) return;
  await unlink(file);
  await writeFile(file, withRunnableShebang(moved), { mode: stats.mode });
}

function movePaths(text: string, moves: Move[]): string {
  const folders = moves.map(({ from }) => from.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  const wholeFolder = new RegExp(`(?<![\\w.-])(${folders.join('|')})(?![\\w.-])`, 'g');
  return text.replaceAll(wholeFolder, (folder) => moves.find(({ from }) => from === folder)?.to ?? folder);
}

/** The kernel takes no interpreter whose path is long or has a space. This is pip's own way around that. */
function withRunnableShebang(script: string): string {
  return script.replace(/^#!(\/.*\/bin\/python[\d.]*)$/m, (line, python: string) => {
    if (line.length <= MAX_SHEBANG_LENGTH && !python.includes(' ')) return line;
    return `#!/bin/sh\n'''exec' "${python.replaceAll(/["$`\\]/g, '\\$&')}" "$0" "$@"\n' '''`;
  });
}
