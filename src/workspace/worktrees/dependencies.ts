import { lstatSync } from 'node:fs';
import { cp, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { bring } from '../copies/copy-dependency.ts';
import { staysLink } from '../copies/originals.ts';
import { StatCache } from '../copies/stat-cache.ts';
import { removeFolder, statsAt } from '../folders.ts';
import type { Checkout } from '../snapshots/checkout.ts';
import { withScratchFolder } from '../snapshots/store.ts';

/**
 * Gives one of Enbanc's worktrees the installed dependencies of another. With `keepsOwn`, both have installed
 * something, so the files that only it has, or has in a later version, stay.
 */
export async function copyDependencies(from: Checkout, to: string, keepsOwn: boolean): Promise<void> {
  await from.look();
  const ignored = await from.ignored();
  const originals = ignored
    .filter(({ kind }) => kind === 'dependencies')
    .map((entry) => ({ ...entry, version: '', except: [], isLink: staysLink(from.root, entry, ignored) }));
  const store = await from.store();
  for (const original of originals) {
    await withScratchFolder(store, async (state) => {
      const [folder, old] = [join(to, original.path), join(state, 'old')];
      if (statsAt(folder, '')) await rename(folder, old);
      await bring(
        { root: from.root, folder: to, state, store, statCache: new StatCache() },
        original,
        originals,
      );
      if (keepsOwn && !original.isLink && statsAt(old, '')) {
        await cp(old, folder, {
          recursive: true,
          verbatimSymlinks: true,
          preserveTimestamps: true,
          filter: isNewer,
        });
      }
      await removeFolder(old);
    });
  }
}

function isNewer(source: string, destination: string): boolean {
  const [own, other] = [lstatSync(source), lstatSync(destination, { throwIfNoEntry: false })];
  if (!other) return true;
  return own.isDirectory()
    ? other.isDirectory()
    : own.isFile() && other.isFile() && own.mtimeMs > other.mtimeMs;
}
