import type { Stats } from 'node:fs';
import { removeFolder, statsAt, walk } from '../folders.ts';
import { isCacheName } from '../ignored/kinds.ts';

/** A mark for each path, which changes when what is there does. */
export type Inventory = Map<string, string>;

/** Lists what is at and below `root/path`, apart from caches. */
export async function takeInventory(root: string, path: string): Promise<Inventory> {
  const inventory: Inventory = new Map();
  const top = statsAt(root, path);
  if (top !== null) inventory.set(path, markOf(top));
  if (!top?.isDirectory()) return inventory;
  for await (const entry of walk(root, path, ({ name }) => !isCacheName(name))) {
    if (!isCacheName(entry.name)) inventory.set(entry.path, markOf(entry.stats));
  }
  return inventory;
}

/** Removes what was added since the inventory. False when that is not enough, as something was changed or lost. */
export async function returnToInventory(root: string, path: string, recorded: Inventory): Promise<boolean> {
  const present = await takeInventory(root, path).catch(() => null);
  if (present === null || [...recorded].some(([file, mark]) => present.get(file) !== mark)) return false;
  for (const file of present.keys()) {
    if (!recorded.has(file)) await removeFolder(`${root}/${file}`);
  }
  return true;
}

function markOf(stats: Stats): string {
  return stats.isDirectory() ? `${stats.mode}` : `${stats.mode} ${stats.size} ${stats.mtimeMs}`;
}
