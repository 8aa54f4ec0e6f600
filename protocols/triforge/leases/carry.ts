import type { Player, Worktree } from 'enbanc';
import type { Task } from '../replies.ts';
import { keptWork } from '../report.ts';
import { createLease } from '../rules/lease.ts';
import { playerAt, successorOf } from '../rules/pairing.ts';
import { nameFor } from '../rules/waves.ts';
import type { Stint } from '../sprint.ts';
import { dispatch } from './building.ts';
import { type Lineup, lineupOf } from './lineup.ts';
import { reviewLease } from './reviewing.ts';
import { amend, builderRole, move, nextKey, type Tenure } from './tenure.ts';

/** Work that may be merged: what `commit` has changed since `base`. */
export interface Approved {
  tenure: Tenure;
  commit: string;
  base: string;
  /** By the operator, and not by its reviewer. */
  isOverride: boolean;
}

/** Takes a task from its lease to its approval. Null leaves it to the lead. */
export async function carry(stint: Stint, entry: { task: Task; wave: number }): Promise<Approved | null> {
  const { sprint, iteration } = stint;
  const { run } = sprint;
  const { task, wave } = entry;
  const place = sprint.tasks.indexOf(entry);
  const lineup = await run.step(`${iteration.number}/lease/${task.id}`, lineupOf);
  const lease = createLease(task, wave, playerAt(lineup[task.role], place));
  const afresh = () => ({ authors: [], errors: [], lastReview: null, maySelfReview: sprint.maySelfReview });
  const tenure: Tenure = { ...stint, lease, steps: 0, ...afresh() };

  for (let attempt = 1; ; attempt++) {
    const name = `${nameFor(task.id)}-${iteration.number}-${attempt}`;
    const worktree = await run.openWorktree(nextKey(tenure, 'open'), name);
    Object.assign(tenure, afresh());
    amend(tenure, { worktree, risk: 0 });
    const approved = await hold(tenure, worktree);

    const kept = await run.closeWorktree(nextKey(tenure, 'close'), worktree);
    amend(tenure, { worktree: null, kept });
    if (approved) return approved;
    await noteUnmerged(tenure);
    if (!(await reclaim(tenure, place))) return null;
  }
}

/** Tells the operator where the work of a lease that will not be merged is kept. */
export async function noteUnmerged(tenure: Tenure): Promise<void> {
  const { sprint, lease } = tenure;
  if (lease.kept === null) return;
  const work = { id: lease.task.id, reason: lease.reason, kept: lease.kept };
  sprint.unmerged.push(work);
  await sprint.run.step(nextKey(tenure, 'kept'), ({ warn }) => warn(keptWork(work)));
}

/** Builder and reviewer take turns in one worktree, each with a pane, until one of them is done with it. */
async function hold(tenure: Tenure, worktree: Worktree): Promise<Approved | null> {
  const { run } = tenure.sprint;
  const { task, builder } = tenure.lease;
  const role = builderRole(tenure);
  await run.seat(nextKey(tenure, 'seat'), { role, like: task.role, player: builder });
  await move(tenure, 'dispatch');

  let approved: Approved | null = null;
  while (tenure.lease.state === 'building') {
    const commit = await dispatch(tenure, worktree);
    if (commit) approved = await reviewLease(tenure, commit, worktree.startCommit);
  }
  await run.unseat(nextKey(tenure, 'unseat'), role);
  return approved;
}

/** Whether the task gets a fresh worktree: once, with another builder where there is one, and after that only if the operator says so. */
async function reclaim(tenure: Tenure, place: number): Promise<boolean> {
  const { run } = tenure.sprint;
  const { task, builder, state, reason } = tenure.lease;
  if (state === 'escalated') return false;

  if (state === 'orphaned') {
    // Released journals lack `lastResort`, and their runs went on to the question.
    const lineup = await run.step<Lineup & { lastResort?: Player }>(nextKey(tenure, 'lineup'), (world) => ({
      ...lineupOf(world),
      lastResort: builder,
    }));
    const successor = successorOf(builder, lineup[task.role]) ?? lineup.lastResort;
    await move(tenure, successor ? 'reclaim' : 'escalate', reason);
    if (successor && tenure.lease.state === 'requeued') {
      amend(tenure, { builder: successor, previousBuilder: builder });
      await move(tenure, 'requeue', reason);
      return true;
    }
  }
  const { choice } = await run.ask(nextKey(tenure, 'failure'), {
    kind: 'failure',
    text: `The ${task.role} of ${task.id} gave no result: ${reason}`,
    detail: `To give it to another agent, run \`enbanc escalate reassign\` for the role ${task.role}, then try again.`,
    choices: [
      { id: 'retry', label: 'Try again, in a fresh worktree' },
      { id: 'replan', label: 'Have the lead plan it again' },
    ],
  });
  if (choice !== 'retry') return false;
  const lineup = await run.step(nextKey(tenure, 'lineup'), lineupOf);
  amend(tenure, { builder: playerAt(lineup[task.role], place), previousBuilder: builder });
  await move(tenure, 'retry', reason);
  return true;
}
