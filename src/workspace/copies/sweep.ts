import { ensureFolder, removeFolder, statsAt } from '../folders.ts';
import { parentsOf } from '../paths.ts';
import type { Layout } from './layout.ts';
import type { Site } from './site.ts';

const OWNER_READ_WRITE = 0o600;

/** Removes all that is neither the layout's nor kept, `.git` included. No ignore rule has a say. */
export async function sweep(site: Site, layout: Layout, kept: string[]): Promise<void> {
  for (const path of await findStrays(site, layout, kept)) {
    await removeFolder(`${site.folder}/${path}`);
  }
}

/** The outermost paths that do not belong. Folders that do belong are made writable on the way. */
export async function findStrays(
  { folder: root, statCache }: Site,
  layout: Layout,
  kept: string[],
): Promise<string[]> {
  const keptPaths = new Set(kept);
  const wantedFolders = new Set([...layout.folders, ...kept.flatMap(parentsOf)]);
  const strays: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    // Git writes a file by replacing it, which changes its folder. So an old folder holds none that it has just written.
    const { entries, isOld: isLeftToGit } = await statCache.list(root, folder);
    for (const { path, kind } of entries) {
      if (keptPaths.has(path)) continue;
      if (kind.isDirectory() && wantedFolders.has(path)) {
        await ensureFolder(`${root}/${path}`);
        folders.push(path);
        continue;
      }
      const isUsable = kind.isSymbolicLink() || (kind.isFile() && (isLeftToGit || isOwnFile(root, path)));
      if (!isUsable || !layout.files.has(path)) strays.push(path);
    }
  }
  return strays;
}

/** Git compares contents later, but that shows neither a read-only file nor a hard link to somewhere else. */
function isOwnFile(root: string, path: string): boolean {
  const stats = statsAt(root, path);
  return stats?.nlink === 1 && (stats.mode & OWNER_READ_WRITE) === OWNER_READ_WRITE;
}
