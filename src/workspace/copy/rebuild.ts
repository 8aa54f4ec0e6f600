import { lutimes } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Snapshot } from '../../engine/vocabulary.ts';
import { ensureFolder, statsAt } from '../folders.ts';
import { onDisk } from '../path-bytes.ts';
import { parentOf } from '../paths.ts';
import { inspector } from '../working-files.ts';
import { bring } from './bring.ts';
import { isBuildName, isDependencyName } from './dependency-names.ts';
import { type Dependencies, findOriginals, lockfilesVersion, type Original } from './find-dependencies.ts';
import { writeIgnoreRules } from './ignore-rules.ts';
import { returnToInventory, takeInventory } from './inventory.ts';
import { collides, type Layout } from './layout.ts';
import { type Holding, type Ledger, readLedger, writeLedger } from './ledger.ts';
import { checkOut } from './own-repository.ts';
import type { CopySite, Site } from './site.ts';
import { findStrays, sweep } from './sweep.ts';

/** Brings a copy to a layout from any state. Of what is there, only verified files and dependencies stay. */
export async function rebuild(
  site: CopySite,
  base: Snapshot,
  layout: Layout,
  dependencies: Dependencies | null,
): Promise<void> {
  await ensureFolder(site.folder);
  const originals = dependencies === null ? [] : await findOriginals(site, layout, dependencies);
  const { holdings, setUpFor } = await verifyLedger(site, layout, originals);
  const held = (): string[] => holdings.map(({ path }) => path);
  const reset = async (): Promise<void> => {
    await sweep(site, layout, held());
    await checkOut(site, base, layout);
  };
  await writeLedger(site, { holdings, setUpFor });
  await reset();

  const missing = originals.filter(({ path }) => !held().includes(path));
  for (const original of missing) {
    const whole = await bring(site, original, originals);
    holdings.push(await hold(site, original.path, whole ? original.version : 'partial'));
  }
  if (missing.length > 0) {
    await outdateBuilds(site, layout);
    // Every file has a new date now, for which the next checkout would write it again.
    site.statCache.forget();
  }

  const setup = dependencies?.setup;
  if (setup && setUpFor === null) {
    await setup(site.folder);
    for (const path of await findStrays(site, layout, [...held(), '.git'])) {
      holdings.push(await hold(site, path, null));
    }
    // A setup may rewrite a lockfile, or install hooks.
    await reset();
  }
  await writeIgnoreRules(site, join(site.folder, '.git'), held());
  await writeLedger(site, { holdings, setUpFor: setup ? lockfilesVersion(layout) : null });
}

/** The part of the ledger that is still wanted and still true. What the setup made stands or falls as one. */
async function verifyLedger(site: Site, layout: Layout, originals: Original[]): Promise<Ledger> {
  const { holdings, setUpFor } = await readLedger(site);
  const versions = new Map(originals.map(({ path, version }) => [path, version]));
  const copied: Holding[] = [];
  const made: Holding[] = [];
  let setupStands = setUpFor === lockfilesVersion(layout);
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

async function hold({ folder }: Site, path: string, version: string | null): Promise<Holding> {
  const name = basename(path);
  const isOutput = isBuildName(name) || (version === null && !isDependencyName(name));
  const mayChange = isOutput && !statsAt(folder, path)?.isSymbolicLink();
  return { path, version, inventory: mayChange ? null : [...(await takeInventory(folder, path))] };
}

/** Build tools go by dates, and would take what the user built from other sources for a build of these. */
export async function outdateBuilds({ folder }: Site, { files }: Layout): Promise<void> {
  const now = new Date();
  // The folders too, since a sweep takes an old folder to hold only old files.
  for (const path of new Set([...files.keys()].flatMap((file) => [file, parentOf(file)]))) {
    await lutimes(onDisk(folder, path), now, now);
  }
}
