import type { Execution } from '../scope/execution.ts';
import { step } from '../scope/step.ts';
import type { Paths } from '../turn/job.ts';
import { changesOutside } from '../turn/write-limits.ts';
import type { Candidate } from '../vocabulary.ts';
import { candidateOf, type Examination } from './candidate.ts';
import { reviewAgain } from './gate.ts';

/** What a reviewer was allowed to write makes a new candidate: the checks run again, and its review stands. */
export async function amend(
  execution: Execution,
  key: string,
  reviewed: Candidate,
  { mayWrite, ...examination }: Pick<Examination, 'standings' | 'base'> & { mayWrite: Paths },
): Promise<Candidate> {
  const tree = await step(execution, `${key}/tree`, () => execution.ports.workspace.currentTree());
  if (tree === reviewed.tree) return reviewed;

  const amended = await candidateOf(execution, key, { ...examination, iteration: reviewed.iteration });
  const unreviewed = await step(execution, `${key}/strays`, () =>
    changesOutside(execution, mayWrite, reviewed.tree, amended.tree),
  );
  return unreviewed.length === 0 ? amended : reviewAgain(execution, reviewed, amended.tree);
}
