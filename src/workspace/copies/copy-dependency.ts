import { constants } from 'node:fs';
import { cp, mkdir, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { execa } from 'execa';
import { hasCode, WorkspaceError } from '../error.ts';
import { isFileOrLink, removeFolder, statsAt } from '../folders.ts';
import type { Original } from './originals.ts';
import { relocate } from './relocate.ts';
import type { Site } from './site.ts';

/** Both share blocks with the original where the file system can, and never a file. */
const CLONE_FLAGS = process.platform === 'darwin' ? ['-cRPp'] : ['-RPp', '--reflink=auto'];

/** Copies an original into the copy. False when files vanished meanwhile, as they do during an install. */
export async function bring(site: Site, original: Original, originals: Original[]): Promise<boolean> {
  const destination = join(site.folder, original.path);
  await mkdir(dirname(destination), { recursive: true });
  if (original.isLink) {
    await symlink(relative(dirname(join(site.root, original.path)), original.source) || '.', destination);
    return true;
  }
  const whole = await clone(original.source, destination);
  for (const path of original.except) await removeFolder(`${site.folder}/${path}`);
  // A virtual environment from elsewhere has no ignore rule, and a worktree would commit it.
  if (statsAt(destination, 'pyvenv.cfg') && !statsAt(destination, '.gitignore'))
    await writeFile(join(destination, '.gitignore'), '*\n');
  await relocate(site, original, originals);
  return whole;
}

export async function clone(source: string, destination: string): Promise<boolean> {
  const { failed } = await execa('cp', [...CLONE_FLAGS, source, destination], {
    stdio: 'ignore',
    reject: false,
  });
  if (!failed) return true;
  await removeFolder(destination);
  try {
    await cp(source, destination, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
      filter: isCopyable,
    });
    return true;
  } catch (cause) {
    if (hasCode(cause, 'ENOENT')) return false;
    throw new WorkspaceError(
      `Could not copy ${source} to ${destination}: ${(cause as Error).message}\n` +
        'Mend that, or set workspace.setup in enbanc.toml to install the dependencies instead.',
      { cause },
    );
  }
}

function isCopyable(path: string): boolean {
  const stats = statsAt(path, '');
  return stats === null || stats.isDirectory() || isFileOrLink(stats);
}
