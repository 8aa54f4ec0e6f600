import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { parseIndex } from '../git/index-entries.ts';
import { onDisk } from '../git/path-bytes.ts';
import { readPosition } from '../git/position.ts';
import { childPath } from '../paths.ts';
import type { Checkout } from '../snapshots/checkout.ts';
import { inspector, type NestedRepository } from '../snapshots/working-files.ts';
import type { Layout } from './layout.ts';
import { chooseOriginals, type Wishes } from './originals.ts';
import type { Blueprint } from './rebuild.ts';
import { fillIndex, type RepositoryModel, readModel, writeRepository } from './repository.ts';
import type { Site } from './site.ts';

/** What copies need to know of a checkout's repositories. It is read once, and serves them all. */
export type Source = {
  top: Omit<RepositoryModel, 'head' | 'branch'>;
  /** A submodule that is not checked out has no model, and gets an empty folder. */
  submodules: { folder: string; model: RepositoryModel | null }[];
};

export async function readSource(checkout: Checkout): Promise<Source> {
  const { repositories } = await checkout.lastLook();
  const isLeftOut = await checkout.isLeftOut();
  const inspect = inspector(checkout.root);
  const submodules = new Map<string, RepositoryModel | null>();
  const read = ({ folder, git, indexRecords }: NestedRepository): Promise<Source['top']> => {
    const entries = parseIndex(git.folder, indexRecords);
    for (const { path, isSubmodule } of inspect(join(folder, '.gitmodules')) ? entries : []) {
      if (isSubmodule && inspect(join(folder, path))?.isDirectory()) submodules.set(join(folder, path), null);
    }
    return readModel(git, entries, (path) => isLeftOut(childPath(folder, path)));
  };

  const top = await read(repositories[0] as NestedRepository);
  for (const repository of repositories.filter(({ isSubmodule }) => isSubmodule)) {
    const { head, branch } = await readPosition(repository.git.folder);
    submodules.set(repository.folder, { ...(await read(repository)), head, branch });
  }
  return {
    top,
    submodules: [...submodules].map(([folder, model]) => ({ folder, model })),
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
