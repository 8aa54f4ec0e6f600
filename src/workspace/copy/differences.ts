import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isFileOrLink, statsAt } from '../folders.ts';
import type { Git } from '../git.ts';
import { withIndex } from '../store.ts';
import { inspector } from '../working-files.ts';
import type { Layout } from './layout.ts';
import { readLedger } from './ledger.ts';
import { ignoreRules } from './own-repository.ts';
import type { Site } from './site.ts';

/** Compares the content of every file. Neither dates nor anything in the copy's `.git` are believed. */
export async function findAltered(site: Site, layout: Layout): Promise<string[]> {
  const paths = [...layout.files.keys()];
  if (!exists(site)) return paths;
  const inspect = inspector(site.folder);
  // Git passes over a file that it may not look at.
  const isReachable = (path: string): boolean => {
    try {
      return isFileOrLink(inspect(path));
    } catch {
      return false;
    }
  };
  if (!paths.some(isReachable)) return paths;
  const changed = await withLayoutIndex(site, layout, async (git) => {
    await git.text(['update-index', '-q', '--refresh']);
    return new Set(await git.records(['diff-files', '-z', '--name-only']));
  });
  return paths.filter((path) => changed.has(path) || !isReachable(path));
}

export async function findAdded(site: Site, layout: Layout): Promise<string[]> {
  if (!exists(site)) return [];
  const { holdings } = await readLedger(site);
  const held = holdings.map(({ path }) => path);
  await writeFile(join(site.store.gitFolder, 'info/exclude'), await ignoreRules(site, held));
  const added = await withLayoutIndex(site, layout, (git) =>
    git.records(['ls-files', '-z', '--others', '--exclude-standard']),
  );
  return added.map((path) => path.replace(/\/$/, ''));
}

function exists({ folder }: Site): boolean {
  return statsAt(folder, '')?.isDirectory() ?? false;
}

function withLayoutIndex<Result>(
  { store, folder }: Site,
  layout: Layout,
  job: (git: Git) => Promise<Result>,
): Promise<Result> {
  return withIndex(store, async (git) => {
    await git.text(['read-tree', layout.tree]);
    return job(git.with({ GIT_WORK_TREE: folder }, folder));
  });
}
