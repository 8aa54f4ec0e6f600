import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { RunState } from '../../engine/state/state.ts';
import { Git } from '../../workspace/git/git.ts';
import { emptyTree } from '../../workspace/git/history.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import { listSnapshots } from '../../workspace/snapshots/snapshots.ts';
import type { Store } from '../../workspace/snapshots/store.ts';
import { listWorkingFiles } from '../../workspace/snapshots/working-files.ts';
import { SavedFiles } from '../../workspace/worktrees/unsaved.ts';
import { UserHistory } from '../../workspace/worktrees/user-history.ts';
import { openCheckout } from '../checkout.ts';
import type { RunRecords } from '../records.ts';
import { RunBase } from '../run-base.ts';

/** What a run holds, beside what the user's branches have. */
export interface Holdings {
  records: RunRecords;
  state: RunState;
  /** In the user's main checkout. */
  git: Git;
  checkout: Checkout;
  store: Store;
  history: UserHistory;
  saved: SavedFiles;
  /** The files of HEAD at the run's start. */
  committedTree: string;
  /** The run's base. It is empty once the user has dropped the snapshots. */
  baseTree: string;
}

export async function readHoldings(records: RunRecords, state: RunState): Promise<Holdings> {
  const { mainCheckout, root } = state.plan.repository;
  const ownFolder = [root, state.plan.worktree?.origin].find(
    (folder) => folder && existsSync(join(folder, '.git')),
  );
  const checkout = openCheckout(records, state.plan).at(ownFolder ?? mainCheckout);
  const store = await checkout.store();
  const history = await UserHistory.read(mainCheckout, store, new Date(state.startedAt));
  const { repositories } = await listWorkingFiles(state.plan.worktree?.origin ?? checkout.root);
  const base = listSnapshots(store.gitFolder).some(({ commit }) => commit === state.base?.commit)
    ? state.base
    : null;
  const nothing = await emptyTree(store.git);
  return {
    records,
    state,
    git: new Git(mainCheckout),
    checkout,
    store,
    history,
    saved: new SavedFiles(store, history, repositories),
    committedTree: base ? await new RunBase(checkout, state).committedTree() : nothing,
    baseTree: base?.tree ?? nothing,
  };
}
