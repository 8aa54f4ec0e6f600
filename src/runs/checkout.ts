import { existsSync, readFileSync } from 'node:fs';
import type { Plan } from '../engine/plan.ts';
import { Checkout } from '../workspace/snapshots/checkout.ts';
import { seedStore } from '../workspace/snapshots/seed.ts';
import { importFromRefs, importTrees } from '../workspace/snapshots/snapshots.ts';
import { openStore, type Store } from '../workspace/snapshots/store.ts';
import { listRuns } from './catalog.ts';
import type { RunRecords } from './records.ts';

/** The files that a run works on. Neither its protocol's records nor Enbanc's own count among them. */
export function openCheckout(records: RunRecords, plan: Plan): Checkout {
  const { root } = plan.repository;
  const exclude = [...plan.recordPaths, ...records.homesFrom(root)];
  return new Checkout({ root, exclude, openStore: () => openRunStore(records, plan) });
}

/** A folder's files with the protocol's records, which builders are given and some protocols commit. */
export function withRecords(checkout: Checkout, records: RunRecords, root: string = checkout.root): Checkout {
  return checkout.at(root, records.homesFrom(root));
}

export function openRunStore(records: RunRecords, plan: Plan): Promise<Store> {
  // A run's worktree may have been removed, and its snapshots not.
  const root =
    [plan.worktree?.origin, plan.repository.root].find((folder) => folder && existsSync(folder)) ??
    plan.repository.mainCheckout;
  return openStore(root, { gitFolder: records.snapshots, scratch: records.scratch }, async (store) => {
    await seedStore(store, root, listRuns(root).find(({ id }) => id !== records.id)?.scratch);
    const journal = existsSync(records.journal) ? readFileSync(records.journal, 'utf8') : '';
    const isOld = journal.startsWith('{"v":1,');
    // A new run may inherit its base from an old one.
    if (isOld || plan.base) await importFromRefs(store, root, records.id, plan.base?.commit);
    if (isOld) await importTrees(store, root, idsIn(journal));
  });
}

/** Version 1 also wrote trees with no ref into the user's repository, and the results of steps hold their ids. */
function idsIn(journal: string): string[] {
  return [...new Set(journal.match(/(?<=")[0-9a-f]{40}(?:[0-9a-f]{24})?(?=")/g))];
}
