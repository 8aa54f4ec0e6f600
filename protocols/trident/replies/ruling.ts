import { replies, type z } from 'enbanc';
import type { Testimony } from '../rules/verdict.ts';
import {
  isRefusal,
  issuesSchema,
  levelSchema,
  type Phase,
  replyScoresSchema,
  requireScores,
  scoreSchema,
  sentencesSchema,
  verdictWordSchema,
} from './parts.ts';

function rulingShape(visual: boolean) {
  return {
    passed: replies.flagSchema,
    summary: replies.textSchema,
    findings: issuesSchema,
    scores: replyScoresSchema(visual).optional(),
    verification_level: levelSchema.optional(),
    audit: replies.aside(sentencesSchema),
    process_quality: replies.aside(scoreSchema),
    recommendation: verdictWordSchema,
  };
}
export type Ruling = z.infer<z.ZodObject<ReturnType<typeof rulingShape>>>;

/**
 * An Arbiter's reply. A refusal that gives no ground leaves the Generator nothing to fix, and goes back. So does
 * an approval without every score from one who `sitsAlone`, since no other scores stand behind it.
 */
export function rulingSchema(visual: boolean, sitsAlone = false): z.ZodType<Ruling> {
  return replies
    .replyObject(rulingShape(visual))
    .refine(({ passed, summary, findings }) => passed || summary.trim() !== '' || findings.length > 0, {
      path: ['passed'],
      error: 'is false, yet no reason is given. Say what must change in findings',
    })
    .superRefine(({ passed, scores = {} }, context) => {
      if (passed && sitsAlone) requireScores(scores, visual, context);
    });
}

export function rulingTestimony(reply: Ruling, phase: Phase): Testimony {
  return {
    scores: reply.scores ?? {},
    issues: reply.findings,
    approves: reply.passed && !isRefusal(reply.recommendation),
    level: phase === 'code' ? (reply.verification_level ?? null) : null,
    summary: [reply.summary, ...(reply.audit ?? [])].join('\n').trim(),
  };
}
