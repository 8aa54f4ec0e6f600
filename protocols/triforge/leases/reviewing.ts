import type { Player } from 'enbanc';
import { leaseReviewBrief } from '../briefs.ts';
import { findingRows } from '../ops/rows.ts';
import { type LeaseReview, leaseReviewSchema } from '../replies.ts';
import { approves, toReview } from '../rules/convergence.ts';
import { MOST_REVIEW_CYCLES } from '../rules/lease.ts';
import { nameOf } from '../rules/pairing.ts';
import { nameFor } from '../rules/waves.ts';
import type { Approved } from './carry.ts';
import { mayReview, pin } from './pinning.ts';
import { amend, move, nextKey, type Tenure } from './tenure.ts';

/** One review cycle. It approves the commit, or leaves the lease `building` again or `escalated`. */
export async function reviewLease(tenure: Tenure, commit: string, base: string): Promise<Approved | null> {
  const { sprint } = tenure;
  const pinned = await pin(tenure);
  if (!pinned) {
    await move(tenure, 'escalate', 'nobody but its author is there to review it');
    return null;
  }
  const { review, reviewer } = await hear(tenure, pinned, commit, base);
  tenure.lastReview = review;

  if (approves(review, sprint.settings.mode)) {
    if (await mayReview(tenure, reviewer)) return { tenure, commit, base, isOverride: false };
    await move(tenure, 'escalate', `its reviewer, ${nameOf(reviewer)}, is also its author`);
    return null;
  }
  await move(tenure, 'redispatch', `sent back: ${review.findings[0]?.summary}`);
  if (tenure.lease.state === 'building' || !(await isAcceptedAnyway(tenure, review))) return null;
  await move(tenure, 'accept');
  return { tenure, commit, base, isOverride: true };
}

/** The reviewer gets the commit, and not the builder's account of it. */
async function hear(tenure: Tenure, pinned: Player, commit: string, base: string) {
  const { sprint, lease, lastReview } = tenure;
  const { run, settings } = sprint;
  const { task } = lease;
  const role = `reviewer-${nameFor(task.id)}`;
  await run.seat(nextKey(tenure, 'seat'), { role, like: 'reviewer', player: pinned, fallback: [] });
  const submission = await run.submit(nextKey(tenure, 'submit'), {
    label: task.id,
    commit,
    base,
  });
  const reviewed = await run.review(role, submission, {
    job: 'review',
    brief: leaseReviewBrief(sprint, task, submission, lastReview),
    schema: leaseReviewSchema,
    env: { ENBANC_TASK: task.id },
    toReview: (reply: LeaseReview) => toReview(reply, settings.mode, reply.status === 'APPROVED'),
    dispensable: false,
  });
  if (!reviewed) throw new Error(`${role} gave no review.`);
  const reviewer = await run.step(nextKey(tenure, 'reviewer'), (world) => world.lastPlayer(role));
  await run.unseat(nextKey(tenure, 'unseat'), role);

  // Only the operator can put another in the pinned seat.
  amend(tenure, { reviewer });
  const { reply, excused } = reviewed;
  const isExcused = excused || reply.findings.length === 0;
  const review: LeaseReview = { ...reply, status: isExcused ? 'APPROVED' : reply.status };
  return { review, reviewer };
}

async function isAcceptedAnyway(tenure: Tenure, { summary, findings }: LeaseReview): Promise<boolean> {
  const { task, reviewer } = tenure.lease;
  const view = `${nameOf(reviewer as Player)}: ${summary}`;
  const { choice } = await tenure.sprint.run.ask(nextKey(tenure, 'impasse'), {
    kind: 'lease',
    text: `${task.id} has been sent back ${MOST_REVIEW_CYCLES} times.`,
    detail: [findingRows(findings), view, 'Recommended: have the lead plan it again.'].join('\n\n'),
    choices: [
      { id: 'replan', label: 'Have the lead plan it again (the work is kept)' },
      { id: 'accept', label: 'Merge it as it is, as an override' },
    ],
  });
  if (choice === 'accept')
    await tenure.sprint.run.waive(nextKey(tenure, 'waive'), task.id, 'merged as it is');
  return choice === 'accept';
}
