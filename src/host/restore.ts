import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import type { Replaced } from '../engine/ports.ts';
import { findRun, listRuns, readRun } from '../runs/catalog.ts';
import { openCheckout, openRunStore, withRecords } from '../runs/checkout.ts';
import type { RunRecords } from '../runs/records.ts';
import { treeOf } from '../workspace/git/history.ts';
import { isWithin, repositoryPath } from '../workspace/paths.ts';
import { listSnapshots } from '../workspace/snapshots/snapshots.ts';
import { listTree } from '../workspace/snapshots/trees.ts';
import { requireRepository } from './launch/planning.ts';

export interface RestoreRequest {
  /** The start of a snapshot's id, `base`, or the number of an iteration. */
  snapshot: string;
  /** Files or folders, from `cwd`. */
  paths: string[];
  run: string | undefined;
  cwd: string;
}

/** Writes files of a snapshot into the checkout around `cwd`. It removes none, and keeps those that it replaces. */
export async function restoreFromSnapshot(
  request: RestoreRequest,
): Promise<{ id: string; commit: string; restored: string[]; replaced: Replaced }> {
  const { root } = await requireRepository(request.cwd);
  const { records, commit: named } = await findSnapshot(request);
  const { plan, base } = readRun(records);
  const checkout = withRecords(openCheckout(records, plan), records, root);
  const { git } = await checkout.store();
  // The base has no ignored files. Those that the run lost were rescued as they were at its start.
  const isBase = named === base?.commit;
  const rescued = isBase ? listSnapshots(records.snapshots).filter(({ label }) => label === 'rescued') : [];

  let missing: string | undefined;
  for (const commit of [named, ...rescued.map((snapshot) => snapshot.commit)]) {
    const tree = await treeOf(git, commit);
    const files = [...(await listTree(git, tree)).files.keys()];
    const found = request.paths.map((typed) => filesAt(typed, files, root, request.cwd));
    const lacking = request.paths.find((_, index) => found[index]?.length === 0);
    if (lacking === undefined) {
      const restored = [...new Set(found.flat())];
      return { id: records.id, commit, restored, replaced: await checkout.restore(tree, restored) };
    }
    missing ??= lacking;
  }
  throw new UsageError(
    `The snapshot ${named.slice(0, 12)} has no ${missing}. Nothing was changed. Check the path.`,
  );
}

function filesAt(typed: string, files: string[], root: string, cwd: string): string[] {
  const fromRoot = relative(root, resolve(realpathSync(cwd), typed));
  // Enbanc prints paths from the root, and its command may be pasted in any folder.
  const readings = fromRoot === '' ? [''] : [fromRoot, typed].flatMap((path) => repositoryPath(path) ?? []);
  const matches = readings.map((path) => files.filter((file) => path === '' || isWithin(file, path)));
  return matches.find((each) => each.length > 0) ?? [];
}

async function findSnapshot({
  snapshot,
  run,
  cwd,
}: RestoreRequest): Promise<{ records: RunRecords; commit: string }> {
  const name = snapshot.trim().toLowerCase();
  if (/^(base|\d{1,4})$/.test(name)) {
    const records = findRun(run, cwd);
    const { base, iterations } = readRun(records);
    const found = name === 'base' ? base : iterations[Number(name) - 1]?.candidate;
    if (found) return { records, commit: found.commit };
    throw new UsageError(
      `${records.id} has no snapshot of ${name === 'base' ? 'its base' : `iteration ${name}`}.`,
    );
  }

  for (const records of run === undefined ? listRuns(cwd) : [findRun(run, cwd)]) {
    // A run of version 1 gets its store when it is first opened.
    if (!existsSync(records.snapshots)) await openOlderStore(records);
    const commits = new Set(listSnapshots(records.snapshots).map(({ commit }) => commit));
    const [commit, another] = [...commits].filter((each) => name !== '' && each.startsWith(name));
    if (another) throw new UsageError(`"${snapshot}" fits several snapshots. Give more of the id.`);
    if (commit) return { records, commit };
  }
  throw new UsageError(
    `No run of this project has the snapshot "${snapshot}". Give an id that \`enbanc report\` shows, "base", or an iteration’s number.`,
  );
}

async function openOlderStore(records: RunRecords): Promise<void> {
  try {
    await openRunStore(records, readRun(records).plan);
  } catch {
    // A damaged run has no snapshot to offer, and the next may.
  }
}
