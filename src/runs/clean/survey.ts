import { existsSync, rmSync } from 'node:fs';
import { errorMessage } from '../../base/errors.ts';
import { shellWord } from '../../base/shell-word.ts';
import type { Plan } from '../../engine/plan.ts';
import type { RunState } from '../../engine/state/state.ts';
import { removeFolder, removeIfEmpty } from '../../workspace/folders.ts';
import { Git } from '../../workspace/git/git.ts';
import { editedCopies } from '../../workspace/replaced-records.ts';
import { discardWorktree } from '../../workspace/worktrees/create.ts';
import { readRun } from '../catalog.ts';
import { reapRun } from '../leftovers.ts';
import { holderOf } from '../lock.ts';
import type { RunRecords } from '../records.ts';
import { readHoldings } from './holdings.ts';
import { type Item, isKept, type Kept, type Removable, removableFolder } from './item.ts';
import { isDemo, surveySample } from './sample.ts';
import { surveySnapshots } from './snapshots.ts';
import { surveyWorktrees } from './worktree.ts';

/** All that a run has left behind, in an order in which removing may stop at any point. It removes nothing. */
export async function surveyRun(records: RunRecords): Promise<Item[]> {
  return holderOf(records.lock) ? [keptLive(records)] : surveyIdleRun(records);
}

/** The same, of a run that is known to have no host. What cannot be checked is kept. */
export async function surveyIdleRun(records: RunRecords): Promise<Item[]> {
  try {
    return await survey(records, readRun(records));
  } catch (error) {
    return [keptWhole(records, `it could not be checked: ${errorMessage(error)}`)];
  }
}

export function keptLive(records: RunRecords): Kept {
  return keptWhole(records, 'it is live');
}

async function survey(records: RunRecords, state: RunState): Promise<Item[]> {
  if (existsSync(records.settingUp)) return neverBegun(records, state.plan);
  const resumable = `\`enbanc resume ${records.id}\` goes on with it`;
  if (state.outcome === null) return [keptWhole(records, `it is unfinished, and ${resumable}`)];
  const copies = existsSync(records.copies) ? [removableFolder('copies', records.copies)] : [];
  if (state.outcome === 'stopped' && !isDemo(state.plan)) {
    return [...copies, keptWhole(records, `it was stopped, and ${resumable}`)];
  }

  const work = isDemo(state.plan)
    ? await surveySample(records, state)
    : await surveyRepository(records, state);
  const edits = editedCopies(records.folder, state.warnings).map(shellWord);
  const kept = { kind: 'records', where: records.folder, reason: 'they say where the kept work is' } as const;
  if (edits.length > 0) {
    const reason = 'they hold an edit that Enbanc replaced';
    const look = edits.map((copy) => `cat ${copy}`);
    return [...copies, ...work, { ...kept, reason, look, drop: `rm ${edits.join(' ')}` }];
  }
  return [...copies, ...work, work.some(isKept) ? kept : removableRecords(records)];
}

async function surveyRepository(records: RunRecords, state: RunState): Promise<Item[]> {
  const git = new Git(state.plan.repository.mainCheckout);
  if (!existsSync(git.folder)) {
    const reason = 'its repository is not there, and may only have been moved';
    const worktrees = [state.plan.worktree ? state.plan.repository.root : '', records.sideWorktrees];
    const folders = [...worktrees.filter((folder) => existsSync(folder)), records.folder];
    return [
      { kind: 'snapshots', where: git.folder, reason, drop: `rm -rf ${folders.map(shellWord).join(' ')}` },
    ];
  }
  const holdings = await readHoldings(records, state);
  const worktree = await surveyWorktrees(holdings);
  const snapshots = await surveySnapshots(holdings);
  if (!worktree.some(isKept)) return [...worktree, ...snapshots];
  const reason =
    state.plan.commits === null ? 'a rewind of the kept work needs them' : 'they belong to the kept work';
  return [
    ...worktree,
    ...snapshots.map((item) => (isKept(item) ? item : { kind: item.kind, where: item.where, reason })),
  ];
}

/** A run that was killed while its worktree was set up has done nothing yet. */
function neverBegun(records: RunRecords, { worktree, repository }: Plan): Item[] {
  const remove = async (): Promise<void> => {
    await reapRun(records, null);
    if (worktree) await discardWorktree(worktree.origin, repository.root, worktree.branch);
    await removeFolder(records.copies);
  };
  return [{ ...removableFolder('worktree', repository.root), remove }, removableRecords(records)];
}

function removableRecords({ folder, journal, sideWorktrees }: RunRecords): Removable {
  return {
    ...removableFolder('records', folder),
    async remove() {
      // The lock goes with the folder, and whoever takes it next must find no run.
      rmSync(journal);
      await removeFolder(folder);
      // Only an empty folder is left there by now.
      await removeIfEmpty([sideWorktrees]);
    },
  };
}

function keptWhole({ folder }: RunRecords, reason: string): Kept {
  return { kind: 'run', where: folder, reason };
}
