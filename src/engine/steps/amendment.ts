import type { Paths } from '../job.ts';
import type { Pass } from '../pass.ts';
import { amendmentKey } from '../queries.ts';
import type { Candidate } from '../vocabulary.ts';
import type { CheckStanding } from './baseline.ts';
import { candidateOf } from './candidate.ts';
import { changesOutside } from './confinement.ts';
import { reviewAgain } from './gate.ts';
import { step } from './step.ts';

/** What a reviewer was allowed to write makes a new candidate: the checks run again, and its review stands. */
export async function amend(
  pass: Pass,
  reviewed: Candidate,
  standings: CheckStanding[],
  mayWrite: Paths,
): Promise<Candidate> {
  const key = amendmentKey(reviewed.iteration);
  const tree = await step(pass, `${key}/tree`, () => pass.ports.workspace.currentTree());
  if (tree === reviewed.tree) return reviewed;

  const amended = await candidateOf(pass, key, reviewed.iteration, standings);
  const unreviewed = await step(pass, `${key}/strays`, () =>
    changesOutside(pass, mayWrite, reviewed.tree, amended.tree),
  );
  return unreviewed.length === 0 ? amended : reviewAgain(pass, reviewed, amended.tree);
}
