import * as z from 'zod';
import type { Finding, Review } from '../../vocabulary.ts';
import { aside, findingShape, flagSchema, replyObject, textSchema } from './schemas.ts';

/** A review's reply, unless the protocol gives a form of its own. */
export interface Verdict {
  passed: boolean;
  summary: string;
  findings: Finding[];
  /** From 0 to 1. */
  score?: number;
}

export const verdictSchema: z.ZodType<Verdict> = replyObject({
  passed: flagSchema,
  summary: textSchema,
  findings: z.array(replyObject(findingShape)).default([]),
  score: aside(z.number().min(0).max(1)),
}).refine(
  ({ passed, findings }) => !(passed && findings.some(({ blocking }) => blocking)),
  'passed must be false when a finding is blocking',
);

export function reviewOfVerdict({ passed, summary, findings = [], score }: Verdict): Review {
  return { vote: passed === true ? 'pass' : 'fail', score: score ?? null, scores: {}, summary, findings };
}
