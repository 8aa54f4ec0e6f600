import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readIndex } from '../git/index-entries.ts';
import { onDisk } from '../git/path-bytes.ts';
import { childPath } from '../paths.ts';
import type { Checkout } from '../snapshots/checkout.ts';
import { inspector } from '../snapshots/working-files.ts';
import { findIgnoreFiles } from './ignore-rules.ts';
import type { Layout } from './layout.ts';
import { chooseOriginals, type Wishes } from './originals.ts';
import type { Blueprint } from './rebuild.ts';
import { fillIndex, type RepositoryModel, readModel, writeRepository } from './repository.ts';
import type { Site } from './site.ts';

/** What copies need to know of a checkout's repositories. It is read once, and serves them all. */
export type Source = {
  top: RepositoryModel;
  /** A submodule that is not checked out has no model, and gets an empty folder. */
  submodules: { folder: string; model: RepositoryModel | null }[];
  ignoreFiles: string[];
};

export async function readSource(checkout: Checkout): Promise<Source> {
  const { repositories } = await checkout.lastLook();
  const isLeftOut = await checkout.isLeftOut();
  const inspect = inspector(checkout.root);
  const models = new Map<string, RepositoryModel | null>();
  for (const { folder, git } of repositories.filter((each) => each.folder === '' || each.isSubmodule)) {
    models.set(folder, await readModel(git, (path) => isLeftOut(childPath(folder, path))));
    if (inspect(join(folder, '.gitmodules')) === null) continue;
    for (const { path, isSubmodule } of await readIndex(git)) {
      if (isSubmodule && inspect(join(folder, path))?.isDirectory()) models.set(join(folder, path), null);
    }
  }
  return {
    top: models.get('') as RepositoryModel,
    submodules: [...models].filter(([folder]) => folder !== '').map(([folder, model]) => ({ folder, model })),
    ignoreFiles: await findIgnoreFiles(checkout.root),
  };
}

/** What the checkout gives a copy beside a snapshot's files, and what it holds back. */
export async function suppliesFrom(
  checkout: Checkout,
  site: Site,
  layout: Layout,
  wishes: Wishes,
): Promise<Pick<Blueprint, 'originals' | 'replacements' | 'setup'> & { lacks: string[] }> {
  const { originals, lacks } = await chooseOriginals(site, layout, await checkout.ignored(), wishes);
  const pinned = (await checkout.start()).pinned.map(({ path }) => path);
  const isWanted = (path: string): boolean => wishes.purpose === 'work' || wishes.copy.includes(path);
  return {
    originals,
    replacements: pinned.filter(isWanted).map((path) => ({ path, from: site.root })),
    setup: wishes.setup,
    lacks: [
      ...lacks,
      ...pinned.filter((path) => !isWanted(path)).map((path) => `the local edits to ${path}`),
    ],
  };
}

export async function attachSubmodules(
  { folder: copy }: Site,
  { submodules }: Source,
  layout: Layout,
): Promise<void> {
  for (const { folder, model } of submodules) {
    if (layout.files.has(folder) || (model && !layout.folders.has(folder))) continue;
    await mkdir(onDisk(copy, folder), { recursive: true });
    if (model) await fillIndex(await writeRepository(join(copy, folder), model), model);
  }
}
