import { type Fork, type Player, prose, type Run } from 'enbanc';
import { buildBrief } from '../briefs.ts';
import { keptWork } from '../ops/rows.ts';
import { buildSchema } from '../replies.ts';
import { createLease, isDeterministic, recurringError } from '../rules/lease.ts';
import { type Lineup, lineupOf, nameOf, playerAt, successorOf } from '../rules/pairing.ts';
import { isWork, type Sprint } from '../sprint.ts';
import { inspectWorktree, recordChanges, watchRisk } from './risk-watch.ts';
import { type Approved, reviewTask } from './task-review.ts';
import { move, seatName, type TaskState, updateLease } from './task-state.ts';

/** The only variables of the user's that a builder gets, beside those that its agent needs to reach its provider. */
const BUILDER_VARIABLES = ['HOME', 'PATH', 'TMPDIR', 'TERM', 'LANG', 'COLORTERM', 'USER'];

type Landing = { commit?: string; conflicts?: string[]; refusedBy?: string };

/** Has a task built and reviewed, with a fresh fork for each attempt. Null leaves the task for the lead to plan again. */
export async function runTask(
  scope: Run,
  sprint: Sprint,
  entry: Sprint['tasks'][number],
): Promise<Approved | null> {
  const { task, wave } = entry;
  const place = sprint.tasks.indexOf(entry);
  const lineup = await scope.step('lineup', lineupOf);
  let lease = createLease(task, wave, playerAt(lineup[task.role], place));

  for (;;) {
    const { maySelfReview } = sprint;
    const state: TaskState = {
      scope,
      sprint,
      lease,
      authors: [],
      errors: [],
      maySelfReview,
      lastReview: null,
      redProofs: [],
    };
    const fork = await scope.fork('attempt');
    updateLease(state, { worktree: fork.worktree, risk: 0 });
    const approved = await buildUntilApproved(state, fork);
    updateLease(state, { worktree: null, kept: await fork.close() });
    if (approved) return approved;

    await noteUnmerged(state);
    if (!(await mayTryAgain(state, place))) return null;
    lease = state.lease;
  }
}

/** Commits the reviewed work on the integration branch. After a conflict or a hook's refusal, the lead plans again. */
export async function mergeTask({ state, commit, base, isOverride }: Approved): Promise<void> {
  const { scope, sprint } = state;
  const { task, builder, reviewer } = state.lease;
  const subject = `lease(${task.id}): merged from ${nameOf(builder)}, reviewed by ${nameOf(reviewer as Player)}`;
  const override = isOverride ? `The operator had ${task.id} merged although its reviewer refused it.` : '';
  if (override) await scope.warn(override);

  const landing = await scope.step('land', async (world): Promise<Landing> => {
    const landed = await world.land({
      base,
      commit,
      message: [subject, task.title, override].filter(Boolean).join('\n\n'),
      includes: (path) => isWork(sprint, path),
      branch: sprint.branches.integration.branch,
    });
    if (landed.commit) return { commit: landed.commit };
    if (landed.refusal) return { refusedBy: landed.refusal.command };
    return landed.conflicts.length > 0 ? { conflicts: landed.conflicts } : {};
  });
  if (!landing.commit) {
    await move(state, 'escalate', whyNotMerged(landing));
    return noteUnmerged(state);
  }

  sprint.branches.own.push(landing.commit);
  sprint.branches.integration.tip = landing.commit;
  updateLease(state, { mergeCommit: landing.commit });
  await move(state, 'merge');
}

/** Builder and reviewer take turns until the work is approved, or the lease leaves the state `building` for good. */
async function buildUntilApproved(state: TaskState, fork: Fork): Promise<Approved | null> {
  await fork.seat(state.lease.task.role, { as: seatName(state), player: state.lease.builder });
  await move(state, 'dispatch');

  let approved: Approved | null = null;
  while (state.lease.state === 'building') {
    const commit = await buildOnce(state, fork);
    if (commit) approved = await reviewTask(state, commit, fork.worktree.startCommit);
  }
  return approved;
}

/** One turn of the builder. Returns the snapshot to review, or null if the turn failed, was halted or changed nothing. */
async function buildOnce(state: TaskState, fork: Fork): Promise<string | null> {
  const { sprint, lease, lastReview, redProofs } = state;
  const { worktree } = fork;
  const { reply, failure } = await fork.attempt(
    lease.task.role,
    buildBrief(sprint, lease, lastReview, redProofs),
    {
      job: 'build',
      reply: buildSchema,
      env: { ENBANC_TASK: lease.task.id },
      inherits: [...BUILDER_VARIABLES, ...sprint.settings.builderEnv],
      // A fallback may be about to take over, and must not count as the author of what is there already.
      async prepare(world) {
        await recordChanges(state, worktree, world).catch(() => null);
      },
      halt: (world) => watchRisk(state, worktree, world),
    },
  );
  const { builder, authors, risk, offence } = await fork.step('inspect', (world) =>
    inspectWorktree(state, worktree, world),
  );
  updateLease(state, { builder, risk });
  state.authors = authors;
  state.errors.push(...(reply?.errors ?? []));

  const halted = offence ?? (failure?.kind === 'halted' ? failure.message : null);
  const recurring = recurringError(state.errors);
  if (halted) await move(state, 'escalate', `halted: ${halted}`);
  else if (failure) await move(state, isDeterministic(failure) ? 'fail' : 'orphan', failure.message);
  else if (recurring) await move(state, 'orphan', `the same error three times: ${recurring}`);
  else {
    const commit = await fork.step('collect', (world) => world.workIn(worktree));
    await move(state, 'collect');
    if (commit) return commit;
    await move(state, 'escalate', 'its builder changed no file');
  }
  return null;
}

/** A task whose builder died is requeued once, with another builder where there is one. After that, the operator is asked. */
async function mayTryAgain(state: TaskState, place: number): Promise<boolean> {
  const { scope } = state;
  const { task, builder, state: leaseState, reason } = state.lease;
  if (leaseState === 'escalated') return false;

  if (leaseState === 'orphaned') {
    // A journal of version 1 has no `lastResort`: a builder with no successor went straight to the question.
    const lineup = await scope.step<Lineup & { lastResort?: Player }>('lineup', (world) => ({
      ...lineupOf(world),
      lastResort: builder,
    }));
    const successor = successorOf(builder, lineup[task.role]) ?? lineup.lastResort;
    await move(state, successor ? 'reclaim' : 'escalate', reason);
    if (successor && state.lease.state === 'requeued') {
      updateLease(state, { builder: successor, previousBuilder: builder });
      await move(state, 'requeue', reason);
      return true;
    }
  }

  const { choice } = await scope.ask(
    `The ${task.role} of ${task.id} gave no result: ${reason}`,
    { retry: 'Try again, in a fresh worktree', replan: 'Have the lead plan it again' },
    {
      kind: 'failure',
      detail: `To give it to another agent, run \`enbanc escalate reassign\` for the role ${task.role}, then try again.`,
    },
  );
  if (choice !== 'retry') return false;
  const lineup = await scope.step('lineup', lineupOf);
  updateLease(state, { builder: playerAt(lineup[task.role], place), previousBuilder: builder });
  await move(state, 'retry', reason);
  return true;
}

/** Tells the operator where the work of a lease that will not be merged is kept. */
async function noteUnmerged({ scope, sprint, lease }: TaskState): Promise<void> {
  if (lease.kept === null) return;
  const work = { id: lease.task.id, reason: lease.reason, kept: lease.kept };
  sprint.unmerged.push(work);
  await scope.warn(keptWork(work));
}

function whyNotMerged({ conflicts, refusedBy }: Landing): string {
  if (conflicts) return `merge conflict in ${prose.listed(conflicts)}`;
  return refusedBy ? `${refusedBy} refused its files` : 'nothing to merge';
}
