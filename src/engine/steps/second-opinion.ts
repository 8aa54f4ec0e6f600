import * as z from 'zod';
import { diffView } from '../diff-view.ts';
import type { Pass } from '../pass.ts';
import prompt from '../prompts/second-opinion.md';
import { iterationRecord } from '../queries.ts';
import { findingShape, flagSchema, replyObject, textSchema } from '../reply-parts.ts';
import { fill } from '../template.ts';
import type { Candidate } from '../vocabulary.ts';
import { takeReview } from './jobs.ts';

const opinionSchema = replyObject({
  passed: flagSchema,
  summary: textSchema,
  findings: z.array(replyObject(findingShape)).default([]),
}).refine(
  ({ passed, findings }) => passed !== findings.some(({ blocking }) => blocking),
  'passed must be false exactly when a finding is blocking',
);

/**
 * Hears the judges that the operator added, where the protocol has no place for them. They have no vote in its
 * rules, but a blocking finding of theirs holds a gate that would pass.
 */
export async function hearSecondOpinions(pass: Pass, candidate: Candidate): Promise<void> {
  const { secondOpinions, reviews } = iterationRecord(pass.state, candidate.iteration);
  const { task } = pass.state.plan;
  for (const { role } of secondOpinions.filter((seat) => !reviews.has(seat.role))) {
    await takeReview(pass, role, candidate, {
      job: 'second-opinion',
      brief: ({ diff }) => fill(prompt, { task, checks: candidate.checks, diff: diffView(diff) }),
      schema: opinionSchema,
      toReview: ({ passed, summary, findings }) => ({
        vote: passed ? 'pass' : 'fail',
        score: null,
        scores: {},
        summary,
        findings,
      }),
      dispensable: true,
    });
  }
}
