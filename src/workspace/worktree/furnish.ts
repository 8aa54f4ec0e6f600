import { mkdir } from 'node:fs/promises';
import { captureTree } from '../capture.ts';
import { bring } from '../copy/bring.ts';
import { type Dependencies, findOriginals } from '../copy/find-dependencies.ts';
import { type Layout, layOut } from '../copy/layout.ts';
import { outdateBuilds } from '../copy/rebuild.ts';
import type { Site } from '../copy/site.ts';
import { Git } from '../git.ts';
import { onDisk } from '../path-bytes.ts';
import { withIndex } from '../store.ts';
import { inspector, listWorkingFiles } from '../working-files.ts';
import { addToIndex, markLeftOut, readIndex } from './index-entries.ts';
import { withScratchStore } from './scratch.ts';

/**
 * Fills an empty worktree with the user's files, byte for byte, and with their dependencies.
 * Returns the submodules that had files to bring.
 */
export function furnish(root: string, folder: string, dependencies: Dependencies): Promise<string[]> {
  return withScratchStore(root, async (store) => {
    const site = { root, folder, state: store.scratch, store };
    const { files } = await listWorkingFiles(store, []);
    const layout = await layOut(site, { tree: await captureTree(store, files) });
    await writeFiles(site, layout);
    const submodules = await trackAsInOrigin(site);

    const originals = await findOriginals(site, layout, dependencies);
    for (const original of originals) await bring(site, original, originals);
    if (originals.length > 0) await outdateBuilds(site, layout);
    if (dependencies.setup) {
      await dependencies.setup(folder);
      // A setup may rewrite a lockfile, and the result must apply to the user's own.
      await writeFiles(site, layout);
    }
    return submodules.filter((path) => layout.folders.has(path));
  });
}

function writeFiles({ store, folder }: Site, layout: Layout): Promise<void> {
  return withIndex(store, async (storeGit) => {
    const git = storeGit.with({ GIT_WORK_TREE: folder }, folder);
    await git.text(['read-tree', layout.tree]);
    await git.text(['update-index', '-q', '--refresh']);
    await git.text(['checkout-index', '--all', '--force']);
  });
}

/** Only the user's index knows of submodules, and of files added despite an ignore rule. Returns the former. */
async function trackAsInOrigin({ root, folder }: Site): Promise<string[]> {
  const git = new Git(folder);
  const entries = await readIndex(new Git(root));
  await addToIndex(git, entries);
  await markLeftOut(git, entries);

  const inspect = inspector(root);
  const submodules = entries.filter(({ path, isSubmodule }) => isSubmodule && inspect(path)?.isDirectory());
  for (const { path } of submodules) await mkdir(onDisk(folder, path), { recursive: true });
  return [...new Set(submodules.map(({ path }) => path))];
}
