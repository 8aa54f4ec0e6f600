import { lutimesSync } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ensureFolder, listFolder, removeFolder, statsAt } from '../folders.ts';
import { onDisk } from '../git/path-bytes.ts';
import { isDependencyName } from '../ignored/kinds.ts';
import { parentOf } from '../paths.ts';
import { inFolder, withIndex } from '../snapshots/store.ts';
import { collides } from '../snapshots/trees.ts';
import { inspector } from '../snapshots/working-files.ts';
import { bring, clone } from './copy-dependency.ts';
import { returnToInventory, takeInventory } from './inventory.ts';
import type { Layout } from './layout.ts';
import { type Holding, type Ledger, readLedger, writeLedger } from './ledger.ts';
import { lockfilesVersion, type Original, type Wishes } from './originals.ts';
import { relocate } from './relocate.ts';
import type { Site } from './site.ts';
import { findStrays, sweep } from './sweep.ts';

export type Blueprint = {
  layout: Layout;
  originals: Original[];
  /** Files to take from another folder, in place of the copy's. One that is not there is removed. */
  replacements: { path: string; from: string }[];
  setup: Wishes['setup'];
  /** Paths that are not ours to sweep, such as a linked worktree's `.git`. */
  kept: string[];
  /** Gives the files their repository. */
  attachGit(): Promise<void>;
};

/**
 * Makes a copy or a worktree, from any state. Of what is there, only verified files and dependencies stay.
 * Every copy is made here: for the checks, for reviewers, for a run with `--worktree` and for builders.
 */
export async function rebuild(site: Site, blueprint: Blueprint): Promise<void> {
  const { layout, originals, setup, kept } = blueprint;
  const isNew = statsAt(site.folder, '') === null;
  await ensureFolder(site.folder);
  const { holdings, setUpFor } = await verifyLedger(site, layout, originals, setup !== null);
  const held = (): string[] => [...kept, ...holdings.map(({ path }) => path)];

  writeLedger(site, { holdings, setUpFor });
  await sweep(site, layout, held());
  await writeFiles(site, layout, isNew);

  const present = new Set(held());
  const missing = originals.filter(({ path }) => !present.has(path));
  for (const original of missing) {
    const whole = await bring(site, original, originals);
    holdings.push(
      await hold(site, original.path, whole ? original.version : 'partial', original.kind !== 'compiled'),
    );
  }
  await replaceFiles(site, blueprint);
  if (missing.length > 0) outdateBuilds(site, layout);

  if (setup && setUpFor === null) {
    await blueprint.attachGit();
    await setup(site.folder);
    for (const path of await findStrays(site, layout, held())) {
      if (basename(path) !== '.git')
        holdings.push(await hold(site, path, null, isDependencyName(basename(path))));
    }
    // A setup may rewrite a lockfile, or install hooks.
    await sweep(site, layout, held());
    await writeFiles(site, layout);
    await replaceFiles(site, {
      layout,
      replacements: blueprint.replacements.filter(({ path }) => layout.files.has(path)),
    });
  }
  writeLedger(site, { holdings, setUpFor: setup ? lockfilesVersion(layout) : null });
  await blueprint.attachGit();
}

/** Writes the files that differ from the layout. */
async function writeFiles(
  { store, folder, state, statCache }: Site,
  layout: Layout,
  isNew = false,
): Promise<void> {
  // By the clock of the file system, which may be another machine's.
  await writeFile(join(state, 'clock'), '');
  const { mtimeMs: beganAtMs } = await stat(join(state, 'clock'));
  const isEmpty = (await listFolder(folder, '')).every(({ name }) => name === '.git');
  await withIndex(store, async (storeGit, index) => {
    const git = inFolder(storeGit, folder);
    if ((await statCache.writeTo(index)) === null && !isEmpty) {
      await git.text(['read-tree', layout.tree]);
      await git.text(['update-index', '-q', '--refresh']);
    }
    await git.text(['read-tree', '--reset', '-u', layout.tree]);
    // No program has been in a new copy yet, so none can have written there during its checkout.
    await statCache.keep(index, layout.tree, isNew ? null : beganAtMs);
  });
}

async function replaceFiles(
  site: Site,
  { replacements, layout }: Pick<Blueprint, 'replacements' | 'layout'>,
): Promise<void> {
  const { folder } = site;
  const inspect = inspector(folder);
  for (const { path, from } of replacements) {
    if (inspect(path) !== null) await removeFolder(join(folder, path));
    if (statsAt(from, path) === null) continue;
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await clone(join(from, path), join(folder, path));
    // A build's rules hold the path of the copy that they come from.
    if (!layout.files.has(path))
      await relocate({ ...site, root: from }, { path, source: join(from, path) }, []);
  }
}

/** The part of the ledger that is still wanted and still true. What the setup made stands or falls as one. */
async function verifyLedger(
  site: Site,
  layout: Layout,
  originals: Original[],
  hasSetup: boolean,
): Promise<Ledger> {
  const { holdings, setUpFor } = await readLedger(site);
  const versions = new Map(originals.map(({ path, version }) => [path, version]));
  const copied: Holding[] = [];
  const made: Holding[] = [];
  let setupStands = hasSetup && setUpFor === lockfilesVersion(layout);
  for (const holding of holdings) {
    if (holding.version === null) {
      made.push(holding);
      setupStands &&= !versions.has(holding.path) && (await isIntact(site, layout, holding));
    } else if (holding.version === versions.get(holding.path) && (await isIntact(site, layout, holding))) {
      copied.push(holding);
    }
  }
  return setupStands ? { holdings: [...copied, ...made], setUpFor } : { holdings: copied, setUpFor: null };
}

async function isIntact({ folder }: Site, layout: Layout, { path, inventory }: Holding): Promise<boolean> {
  try {
    const stats = inspector(folder)(path);
    if (stats === null || collides(layout, path)) return false;
    return inventory === null
      ? !stats.isSymbolicLink()
      : await returnToInventory(folder, path, new Map(inventory));
  } catch {
    // What cannot even be read is replaced.
    return false;
  }
}

async function hold(
  { folder }: Site,
  path: string,
  version: string | null,
  mustStay: boolean,
): Promise<Holding> {
  const mayChange = !mustStay && !statsAt(folder, path)?.isSymbolicLink();
  return { path, version, inventory: mayChange ? null : [...(await takeInventory(folder, path))] };
}

/** Build tools go by dates, and would take what the user built from other sources for a build of these. */
function outdateBuilds({ folder, statCache }: Site, { files }: Layout): void {
  const now = new Date();
  // The folders too, since a sweep takes an old folder to hold only old files.
  for (const path of new Set([...files.keys()].flatMap((file) => [file, parentOf(file)]))) {
    lutimesSync(onDisk(folder, path), now, now);
  }
  // Every file has a new date now, for which the next checkout would write it again.
  statCache.forget();
}
