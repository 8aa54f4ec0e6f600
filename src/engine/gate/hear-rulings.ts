import * as z from 'zod';
import { fill } from '../../base/template.ts';
import { openBlockers } from '../findings/ledger.ts';
import prompt from '../prompts/rulings.md';
import type { Execution } from '../scope/execution.ts';
import { iterationRecord, subjectAt } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import { diffView } from '../turn/brief/diff-view.ts';
import type { Job, ReviewOptions } from '../turn/job.ts';
import { keyOn, takeReview } from '../turn/review.ts';
import type { Candidate, Submission } from '../vocabulary.ts';

type RulingJob = Required<Pick<ReviewOptions, 'job' | 'rulesOn'>> & { task: string };

/** Asks a reviewer that has no vote on this candidate to rule on blockers that nobody else may see. */
export async function hearRulings(
  execution: Execution,
  role: string,
  candidate: Candidate | Submission,
  { task, ...job }: RulingJob,
): Promise<void> {
  const { state } = execution;
  const key = execution.keys.take(keyOn(candidate, role, `${job.job}:rulings`));
  if (!execution.finished(key) && !needsRulings(state, candidate, job.rulesOn)) return;
  const hearing: Job = {
    ...job,
    brief: ({ diff }) => fill(prompt, { task, diff: diffView(diff) }),
    reply: z.object({}),
    toReview: () => ({
      vote: null,
      score: null,
      scores: {},
      summary: 'It ruled on the open findings.',
      findings: [],
    }),
  };
  await takeReview(execution, role, candidate, hearing, true, key);
}

function needsRulings(
  state: RunState,
  candidate: Candidate | Submission,
  rulesOn: RulingJob['rulesOn'],
): boolean {
  const part = 'key' in candidate ? candidate.key : null;
  const gate = part ? state.partGates.get(part) : iterationRecord(state, candidate.iteration).gate;
  const subject = subjectAt(state, candidate.iteration, part);
  return (
    !gate && subject !== null && openBlockers(state, subject).some(({ holders }) => holders.some(rulesOn))
  );
}
