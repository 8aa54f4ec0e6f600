import { type Candidate, type Player, prose } from 'enbanc';
import { leaseReviewBrief } from '../briefs.ts';
import { checkpoint } from '../ops/records.ts';
import { findingRows } from '../ops/rows.ts';
import { type LeaseReview, leaseReviewSchema } from '../replies.ts';
import { approves, toReview } from '../rules/convergence.ts';
import { advance, MOST_REVIEW_CYCLES } from '../rules/lease.ts';
import { isAmong, lineupOf, nameOf, reviewerFor } from '../rules/pairing.ts';
import { move, seatName, type TaskState, updateLease } from './task-state.ts';

/** Work that may be merged: what `commit` has changed since `base`. */
export interface Approved {
  state: TaskState;
  commit: string;
  base: string;
  /** The operator approved it, and its reviewer did not. */
  isOverride: boolean;
}

/** One review cycle. It approves the commit, or leaves the lease `building` again or `escalated`. */
export async function reviewTask(state: TaskState, commit: string, base: string): Promise<Approved | null> {
  const { scope, sprint, lastReview } = state;
  const { task } = state.lease;
  const { mode } = sprint.settings;
  const pinned = await pinReviewer(state);
  if (!pinned) {
    await move(state, 'escalate', 'nobody but its author is there to review it');
    return null;
  }

  const seat = await scope.seat('reviewer', {
    as: seatName(state, 'reviewer'),
    player: pinned,
    fallback: [],
    stage: 'build',
  });
  const work = await scope.candidate({ part: { label: task.id, commit, base } });
  // The reviewer gets the commit, and not the builder's account of it.
  const brief = leaseReviewBrief(sprint, task, work, lastReview);
  const {
    player: reviewer,
    reply,
    excused,
    proofs,
  } = await scope.reviewBy(seat, work, brief, {
    job: 'review',
    group: 'review',
    reply: leaseReviewSchema,
    env: { ENBANC_TASK: task.id },
    toReview: (given) => toReview(given, mode, given.status === 'APPROVED'),
  });
  await scope.unseat(seat);
  // The operator may have reassigned the seat, so this need not be the pinned reviewer.
  updateLease(state, { reviewer });
  // A request for changes lapses once all of its findings are waived.
  const review: LeaseReview =
    excused || reply.findings.length === 0 ? { ...reply, status: 'APPROVED' } : reply;
  state.lastReview = review;
  state.redProofs = [...work.checks, ...proofs].map(({ output }) => output);

  if (approves(review, mode) && state.redProofs.length === 0) {
    if (await mayReview(state, reviewer)) return { state, commit, base, isOverride: false };
    await move(state, 'escalate', `its reviewer, ${nameOf(reviewer)}, is also its author`);
    return null;
  }
  await move(state, 'redispatch', `sent back: ${review.findings[0]?.summary ?? 'a proof still fails'}`);
  if (state.lease.state === 'building' || !(await isAcceptedAnyway(state, work, review))) return null;
  updateLease(state, advance(state.lease, 'accept'));
  return { state, commit, base, isOverride: true };
}

/** A task keeps its reviewer, unless that one has taken over from the builder. Null when nobody may review. */
async function pinReviewer(state: TaskState): Promise<Player | null> {
  const { scope, sprint, lease, authors } = state;
  if (lease.reviewer && !isAmong(authors, lease.reviewer)) return lease.reviewer;

  const lineup = await scope.step('lineup', lineupOf);
  const reviewer = reviewerFor(authors, lineup.reviewer, lineup.others) ?? lease.builder;
  if (!(await mayReview(state, reviewer))) return null;
  updateLease(state, { reviewer });
  await checkpoint(scope, sprint);
  return reviewer;
}

/** An author may review its own task only if the operator allows it. They are asked once. */
async function mayReview(state: TaskState, reviewer: Player): Promise<boolean> {
  const { scope, lease, authors } = state;
  if (state.maySelfReview || !isAmong(authors, reviewer)) return true;

  const { id } = lease.task;
  const { choice } = await scope.ask(
    `The review of ${id} falls to ${nameOf(reviewer)}, who wrote some of it. May a fresh conversation of it count?`,
    { allow: 'Let it count', replan: 'Have the lead plan it again (the work is kept)' },
    {
      kind: 'self-review',
      detail: `Models go easy on their own work. ${id} was written by ${prose.listed(authors.map(nameOf))}.`,
    },
  );
  if (choice !== 'allow') return false;
  await scope.warn(
    `With the operator’s leave, ${id} is reviewed by ${nameOf(reviewer)}, who wrote some of it.`,
  );
  state.maySelfReview = true;
  return true;
}

async function isAcceptedAnyway(
  { scope, lease }: TaskState,
  work: Candidate,
  review: LeaseReview,
): Promise<boolean> {
  const view = `${nameOf(lease.reviewer as Player)}: ${review.summary}`;
  const detail = [findingRows(review.findings), view, 'Recommended: have the lead plan it again.'].join(
    '\n\n',
  );
  const { choice } = await scope.ask(
    `${lease.task.id} has been sent back ${MOST_REVIEW_CYCLES} times.`,
    {
      replan: 'Have the lead plan it again (the work is kept)',
      accept: { label: 'Merge it as it is, as an override', accepts: true },
    },
    { kind: 'lease', detail, about: work },
  );
  return choice === 'accept';
}
