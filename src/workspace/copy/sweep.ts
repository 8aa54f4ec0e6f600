import { type Entry, ensureFolder, readFolder, removeFolder } from '../folders.ts';
import { parentsOf } from '../paths.ts';
import type { Layout } from './layout.ts';

const OWNER_READ_WRITE = 0o600;

/** Removes all that is neither the layout's nor kept, `.git` included. No ignore rule has a say. */
export async function sweep(folder: string, layout: Layout, kept: string[]): Promise<void> {
  for (const path of await findStrays(folder, layout, kept)) {
    await removeFolder(`${folder}/${path}`);
  }
}

/** The outermost paths that do not belong. Folders that do belong are made writable on the way. */
export async function findStrays(folder: string, layout: Layout, kept: string[]): Promise<string[]> {
  const keptPaths = new Set(kept);
  const folders = new Set([...layout.folders, ...kept.flatMap(parentsOf)]);
  const strays: string[] = [];
  const pending = [''];
  for (const parent of pending) {
    for (const entry of await readFolder(folder, parent)) {
      if (keptPaths.has(entry.path)) continue;
      if (entry.stats.isDirectory() && folders.has(entry.path)) {
        await ensureFolder(`${folder}/${entry.path}`);
        pending.push(entry.path);
      } else if (!isUsableFile(entry, layout)) strays.push(entry.path);
    }
  }
  return strays;
}

/** Git compares contents later, but sees neither a read-only file nor a hard link to somewhere else. */
function isUsableFile({ path, stats }: Entry, { files }: Layout): boolean {
  if (!files.has(path)) return false;
  if (stats.isSymbolicLink()) return true;
  return stats.isFile() && stats.nlink === 1 && (stats.mode & OWNER_READ_WRITE) === OWNER_READ_WRITE;
}
