import { fill } from '../../base/template.ts';
import prompt from '../prompts/second-opinion.md';
import type { Execution } from '../scope/execution.ts';
import { iterationRecord } from '../state/queries.ts';
import { diffView } from '../turn/brief/diff-view.ts';
import type { Job } from '../turn/job.ts';
import { reviewOfVerdict, verdictSchema } from '../turn/replies/verdict.ts';
import { takeReview } from '../turn/review.ts';
import type { Candidate } from '../vocabulary.ts';

const opinionSchema = verdictSchema.refine(
  ({ passed, findings }) => passed || findings.some(({ blocking }) => blocking),
  'passed must be false exactly when a finding is blocking',
);

/**
 * Hears the judges that the operator added, where the protocol has no place for them. They have no vote in its
 * rules, but a blocking finding of theirs holds a gate that would pass.
 */
export async function hearSecondOpinions(
  execution: Execution,
  candidate: Candidate,
  task: string,
): Promise<void> {
  const { secondOpinions, reviews } = iterationRecord(execution.state, candidate.iteration);
  const job: Job = {
    job: 'second-opinion',
    brief: ({ diff }) => fill(prompt, { task, checks: candidate.checks, diff: diffView(diff) }),
    reply: opinionSchema,
    toReview: reviewOfVerdict,
  };
  for (const { role } of secondOpinions.filter((seat) => !reviews.has(seat.role))) {
    await takeReview(execution, role, candidate, job, true);
  }
}
