import type { Execution } from '../scope/execution.ts';
import { step } from '../scope/step.ts';
import { amendmentKey } from '../state/queries.ts';
import type { Paths } from '../turn/job.ts';
import { changesOutside } from '../turn/write-limits.ts';
import type { Candidate } from '../vocabulary.ts';
import type { CheckStanding } from './baseline.ts';
import { candidateOf } from './candidate.ts';
import { reviewAgain } from './gate.ts';

/** What a reviewer was allowed to write makes a new candidate: the checks run again, and its review stands. */
export async function amend(
  execution: Execution,
  reviewed: Candidate,
  standings: CheckStanding[],
  mayWrite: Paths,
): Promise<Candidate> {
  const key = amendmentKey(reviewed.iteration);
  const tree = await step(execution, `${key}/tree`, () => execution.ports.workspace.currentTree());
  if (tree === reviewed.tree) return reviewed;

  const amended = await candidateOf(execution, key, reviewed.iteration, standings);
  const unreviewed = await step(execution, `${key}/strays`, () =>
    changesOutside(execution, mayWrite, reviewed.tree, amended.tree),
  );
  return unreviewed.length === 0 ? amended : reviewAgain(execution, reviewed, amended.tree);
}
