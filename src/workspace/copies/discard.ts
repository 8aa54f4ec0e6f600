import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { listFolder, removeFolder, removeIfEmpty, statsAt } from '../folders.ts';
import { childPath } from '../paths.ts';

/** So many are removed before anybody would notice. */
const FEW_ENTRIES = 3000;
/** The line is fixed, and the folders reach it only as arguments. Read-only folders make the first try fail. */
const REMOVAL =
  'rm -rf "$1" || { find "$1" -type d -exec chmod u+rwx {} \\; ; rm -rf "$1"; }; shift; rmdir "$@"';

/**
 * Removes a run's folder of copies. Large ones take seconds, which the run's result does not wait for: they are moved
 * aside, and a process of their own removes them. Until then they stay in that folder, where `enbanc clean` finds them.
 * Then `others` go, if they are empty.
 */
export async function discardCopies(folder: string, others: string[] = []): Promise<void> {
  const removeNow = (): Promise<void> => removeFolder(folder).then(() => removeIfEmpty(others));
  if (!statsAt(folder, '')?.isDirectory() || !(await holdsMany(folder))) return removeNow();
  const names = (await listFolder(folder, '')).map(({ name }) => name);
  const aside = join(folder, `_discarded-${randomUUID()}`);
  try {
    await mkdir(aside);
    for (const name of names) await rename(join(folder, name), join(aside, name));
    await startRemoval(aside, [folder, ...others]);
  } catch {
    await removeNow();
  }
}

async function holdsMany(root: string): Promise<boolean> {
  const folders = [''];
  let count = 0;
  for (const folder of folders) {
    const entries = await listFolder(root, folder).catch(() => []);
    count += entries.length;
    if (count > FEW_ENTRIES) return true;
    for (const { name, kind } of entries) if (kind.isDirectory()) folders.push(childPath(folder, name));
  }
  return false;
}

function startRemoval(aside: string, emptied: string[]): Promise<void> {
  const env = { PATH: `${process.env.PATH}:/usr/bin:/bin` };
  return new Promise((resolve, reject) => {
    spawn('/bin/sh', ['-c', REMOVAL, 'sh', aside, ...emptied], {
      cwd: '/',
      env,
      detached: true,
      stdio: 'ignore',
    })
      .once('spawn', resolve)
      .once('error', reject)
      .unref();
  });
}
