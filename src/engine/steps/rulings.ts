import * as z from 'zod';
import { diffView } from '../diff-view.ts';
import { openBlockers } from '../findings/ledger.ts';
import type { ReviewJob } from '../job.ts';
import type { Pass } from '../pass.ts';
import prompt from '../prompts/rulings.md';
import { iterationRecord } from '../queries.ts';
import { fill } from '../template.ts';
import type { Candidate } from '../vocabulary.ts';
import { takeReview } from './jobs.ts';

export type RulingJob = Required<Pick<ReviewJob, 'job' | 'rulesOn'>>;

/** Asks a reviewer that has no vote on this candidate to rule on blockers that nobody else may see. */
export async function hearRulings(
  pass: Pass,
  role: string,
  candidate: Candidate,
  job: RulingJob,
): Promise<void> {
  const { state } = pass;
  const { subject, gate } = iterationRecord(state, candidate.iteration);
  if (gate || !subject || !openBlockers(state, subject).some(({ holders }) => holders.some(job.rulesOn)))
    return;
  await takeReview(pass, role, candidate, {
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
