import * as z from 'zod';
import { fill } from '../../base/template.ts';
import { openBlockers } from '../findings/ledger.ts';
import prompt from '../prompts/rulings.md';
import type { Execution } from '../scope/execution.ts';
import { iterationRecord } from '../state/queries.ts';
import { diffView } from '../turn/brief/diff-view.ts';
import type { ReviewJob } from '../turn/job.ts';
import { takeReview } from '../turn/jobs.ts';
import type { Candidate } from '../vocabulary.ts';

export type RulingJob = Required<Pick<ReviewJob, 'job' | 'rulesOn'>>;

/** Asks a reviewer that has no vote on this candidate to rule on blockers that nobody else may see. */
export async function hearRulings(
  execution: Execution,
  role: string,
  candidate: Candidate,
  job: RulingJob,
): Promise<void> {
  const { state } = execution;
  const { subject, gate } = iterationRecord(state, candidate.iteration);
  if (gate || !subject || !openBlockers(state, subject).some(({ holders }) => holders.some(job.rulesOn)))
    return;
  await takeReview(execution, role, candidate, {
    ...job,
    name: 'rulings',
    brief: ({ diff }) => fill(prompt, { task: state.plan.task, diff: diffView(diff) }),
    schema: z.object({}),
    toReview: () => ({
      vote: null,
      score: null,
      scores: {},
      summary: 'It ruled on the open findings.',
      findings: [],
    }),
    dispensable: true,
  });
}
