import { type Player, prose } from 'enbanc';
import { checkpoint } from '../ops/keeping.ts';
import { isAmong, nameOf, reviewerFor } from '../rules/pairing.ts';
import { lineupOf } from './lineup.ts';
import { amend, nextKey, type Tenure } from './tenure.ts';

/** The pin holds until its reviewer becomes an author, by taking over from the builder. Null when nobody may review. */
export async function pin(tenure: Tenure): Promise<Player | null> {
  const { sprint, lease, authors } = tenure;
  if (lease.reviewer && !isAmong(authors, lease.reviewer)) return lease.reviewer;
  const lineup = await sprint.run.step(nextKey(tenure, 'lineup'), lineupOf);
  const reviewer = reviewerFor(authors, lineup.reviewer, lineup.others) ?? lease.builder;
  if (!(await mayReview(tenure, reviewer))) return null;
  amend(tenure, { reviewer });
  await checkpoint(sprint, nextKey(tenure, 'pin'));
  return reviewer;
}

/** An author needs the operator's leave, which is asked for once. */
export async function mayReview(tenure: Tenure, reviewer: Player): Promise<boolean> {
  const { sprint, lease, authors } = tenure;
  if (tenure.maySelfReview || !isAmong(authors, reviewer)) return true;
  const { id } = lease.task;
  const { choice } = await sprint.run.ask(nextKey(tenure, 'self-review'), {
    kind: 'self-review',
    text: `The review of ${id} falls to ${nameOf(reviewer)}, who wrote some of it. May a fresh conversation of it count?`,
    detail: `Models go easy on their own work. ${id} was written by ${prose.listed(authors.map(nameOf))}.`,
    choices: [
      { id: 'allow', label: 'Let it count' },
      { id: 'replan', label: 'Have the lead plan it again (the work is kept)' },
    ],
  });
  if (choice !== 'allow') return false;
  await sprint.run.step(nextKey(tenure, 'allowed'), ({ warn }) =>
    warn(`With the operator’s leave, ${id} is reviewed by ${nameOf(reviewer)}, who wrote some of it.`),
  );
  tenure.maySelfReview = true;
  return true;
}
