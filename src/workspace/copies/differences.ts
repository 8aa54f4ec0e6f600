import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { statsAt } from '../folders.ts';
import type { Git } from '../git/git.ts';
import { onDisk } from '../git/path-bytes.ts';
import { parentOf } from '../paths.ts';
import { inFolder, withIndex } from '../snapshots/store.ts';
import { writeIgnoreRules } from './ignore-rules.ts';
import type { Layout } from './layout.ts';
import type { Site } from './site.ts';

/** Nothing in the copy's `.git` is believed, and no date that a program can set. */
export async function findAltered(site: Site, layout: Layout): Promise<string[]> {
  if (!canEnter(site, '')) return [...layout.files.keys()];
  // Git passes over a file that it may not look at.
  const closedFolders = new Set([...layout.folders].filter((folder) => !canEnter(site, folder)));
  const changed = new Set(await withLayoutIndex(site, layout, listChanged));
  if (changed.size === 0 && closedFolders.size === 0) return [];
  return [...layout.files.keys()].filter((path) => changed.has(path) || closedFolders.has(parentOf(path)));
}

/** The files beside the layout's that no ignore rule covers. */
export async function findAdded(site: Site, layout: Layout, ignoreFiles: string[]): Promise<string[]> {
  if (!canEnter(site, '')) return [];
  const rules = join(site.state, 'ignore-rules');
  await writeIgnoreRules(site, ignoreFiles, rules);
  const added = await withLayoutIndex(site, layout, (git) =>
    git.records(['ls-files', '-z', '--others', '--exclude-standard', `--exclude-from=${rules}`]),
  );
  return added.map((path) => path.replace(/\/$/, ''));
}

/** A file that was only touched is listed until a refresh has read it. */
async function listChanged(git: Git): Promise<string[]> {
  const listSuspects = (): Promise<string[]> => git.records(['diff-files', '-z', '--name-only']);
  if ((await listSuspects()).length === 0) return [];
  await git.text(['update-index', '-q', '--refresh']);
  return listSuspects();
}

function canEnter({ folder }: Site, path: string): boolean {
  try {
    accessSync(onDisk(folder, path), constants.X_OK);
    return statsAt(folder, path)?.isDirectory() ?? false;
  } catch {
    return false;
  }
}

function withLayoutIndex<Result>(
  { store, folder, statCache }: Site,
  layout: Layout,
  job: (git: Git) => Promise<Result>,
): Promise<Result> {
  return withIndex(store, async (git, index) => {
    const cachedTree = await statCache.writeTo(index);
    if (cachedTree !== layout.tree) await git.text(['read-tree', layout.tree]);
    return job(inFolder(git, folder));
  });
}
