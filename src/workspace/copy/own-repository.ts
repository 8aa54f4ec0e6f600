import { appendFile, mkdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Snapshot } from '../../engine/vocabulary.ts';
import { initRepository } from '../store.ts';
import { type Layout, layOut } from './layout.ts';
import type { CopySite, Site } from './site.ts';

/**
 * Gives a swept copy a new repository, and writes the files that differ from the layout.
 * It borrows the user's objects as an alternate, which git reads and never prunes. It has no remote.
 */
export async function checkOut(site: CopySite, base: Snapshot, layout: Layout): Promise<void> {
  const { folder, store, statCache } = site;
  const git = await initRepository(folder, store.objectFormat);
  await mkdir(join(folder, '.git/hooks'));
  await writeFile(join(folder, '.git/objects/info/alternates'), `${store.objects}\n`);
  // The reviewer's git reads the user's global config, which may name hooks.
  await appendFile(join(folder, '.git/config'), '[core]\n\thooksPath = .git/hooks\n');
  await git.text(['update-ref', 'HEAD', await baseCommit(site, base)]);

  // By the clock of the file system, which may be another machine's.
  const { mtimeMs: beganAtMs } = await stat(join(folder, '.git/HEAD'));
  const index = join(folder, '.git/index');
  const files = store.git.with({ GIT_WORK_TREE: folder, GIT_INDEX_FILE: index }, folder);
  if ((await statCache.writeTo(index)) === null) {
    await files.text(['read-tree', layout.tree]);
    await files.text(['update-index', '-q', '--refresh']);
  }
  await files.text(['read-tree', '--reset', '-u', layout.tree]);
  await statCache.keep(index, layout.tree, beganAtMs);
}

/** The base's links are redirected like the candidate's, or they would show as part of the change. */
async function baseCommit(site: Site, base: Snapshot): Promise<string> {
  const { tree } = await layOut(site, base);
  return tree === base.tree ? base.commit : site.store.git.text(['commit-tree', '-m', 'Base', tree]);
}
