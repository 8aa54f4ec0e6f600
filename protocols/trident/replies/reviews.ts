import { replies, z } from 'enbanc';
import { applicable, type Scores, scored } from '../rules/dimensions.ts';
import { type Verdict, verdictOn } from '../rules/gate.ts';
import {
  isRefusal,
  issuesSchema,
  levelSchema,
  type Phase,
  replyScoresSchema,
  scoreSchema,
  sentencesSchema,
  verdictWordSchema,
} from './parts.ts';

const learnedSchema = z.object({
  facts: replies.aside(sentencesSchema),
  patterns: replies.aside(sentencesSchema),
  blind_spots: replies.aside(sentencesSchema),
});
export type Learned = z.infer<typeof learnedSchema>;

const citationSchema = replies.replyObject({
  file: replies.textSchema,
  line: replies.lineSchema(1, 'must be one line number, such as 12'),
});

const assessmentShape = {
  scores: replyScoresSchema(true),
  citations: z.array(citationSchema, { error: 'must be an array of {file, line} that you read' }),
  findings: issuesSchema,
  verification_level: replies.aside(levelSchema),
  visual: replies.flagSchema,
  knowledge: z.preprocess((value) => (replies.isObject(value) ? value : { facts: value }), learnedSchema),
  lowered_because: replies.aside(sentencesSchema),
  checklist: replies.aside(sentencesSchema),
  summary: replies.aside(z.string()),
  verdict: verdictWordSchema,
};
export type Assessment = z.infer<z.ZodObject<typeof assessmentShape>>;

/** What the Discriminator's review is checked against. */
export interface Expected {
  phase: Phase;
  /** Whether the visual dimensions apply. Null in the first review, which decides that. */
  visual: boolean | null;
  /** The scores of its last review in this phase. */
  previousScores: Scores | null;
}

/** A review that lacks a score, or lowers one without a reason, is malformed and goes back. */
export function assessmentSchema(expected: Expected): z.ZodType<Assessment> {
  const level = expected.phase === 'code' ? levelSchema : assessmentShape.verification_level;
  return replies
    .replyObject({ ...assessmentShape, verification_level: level })
    .superRefine((reply, context) => {
      const scores = applicableScores(reply, expected);
      requireScores(scores, expected.visual ?? reply.visual, context);
      const lowered = scored(scores).filter(
        ({ dimension, score }) => score < (expected.previousScores?.[dimension] ?? 0),
      );
      if (lowered.length > 0 && !reply.lowered_because?.length) {
        const message = `is missing. Say why you lowered ${lowered.map(({ name }) => name).join(', ')}`;
        context.addIssue({ code: 'custom', path: ['lowered_because'], message });
      }
    });
}

/** `isExcused`: the review objects only to waived findings, so its refusal does not count. Its scores still do. */
export function assessmentVerdict(reply: Assessment, expected: Expected, isExcused = false): Verdict {
  const lowered = reply.lowered_because?.length ? `Lowered because: ${reply.lowered_because.join('; ')}` : '';
  return verdictOn({
    scores: applicableScores(reply, expected),
    issues: reply.findings,
    approves: isExcused || !isRefusal(reply.verdict),
    level: expected.phase === 'code' ? (reply.verification_level ?? null) : null,
    summary: [reply.summary, lowered].filter(Boolean).join(' '),
  });
}

function arbiterShape(visual: boolean) {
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
export type ArbiterReply = z.infer<z.ZodObject<ReturnType<typeof arbiterShape>>>;

/**
 * An Arbiter's reply. A refusal that gives no ground leaves the Generator nothing to fix, and goes back. So does
 * an approval that lacks a score in round 3 (`reviewsAlone`), where the Discriminator gives none.
 */
export function arbiterSchema(visual: boolean, reviewsAlone = false): z.ZodType<ArbiterReply> {
  return replies
    .replyObject(arbiterShape(visual))
    .refine(({ passed, summary, findings }) => passed || summary.trim() !== '' || findings.length > 0, {
      path: ['passed'],
      error: 'is false, yet no reason is given. Say what must change in findings',
    })
    .superRefine(({ passed, scores = {} }, context) => {
      if (passed && reviewsAlone) requireScores(scores, visual, context);
    });
}

export function arbiterVerdict(reply: ArbiterReply, phase: Phase, isExcused = false): Verdict {
  return verdictOn({
    scores: reply.scores ?? {},
    issues: reply.findings,
    approves: isExcused || (reply.passed && !isRefusal(reply.recommendation)),
    level: phase === 'code' ? (reply.verification_level ?? null) : null,
    summary: [reply.summary, ...(reply.audit ?? [])].join('\n').trim(),
  });
}

function applicableScores(reply: Assessment, { visual }: Expected): Scores {
  const dimensions = applicable(visual ?? reply.visual);
  const scores = scored(reply.scores).filter(({ dimension }) => dimensions.includes(dimension));
  return Object.fromEntries(scores.map(({ dimension, score }) => [dimension, score]));
}

/** Sends a review back for each dimension that applies and has no score. */
function requireScores(scores: Scores, visual: boolean, context: z.RefinementCtx): void {
  for (const dimension of applicable(visual).filter((name) => scores[name] === undefined)) {
    context.addIssue({
      code: 'custom',
      path: ['scores', dimension],
      message: 'is missing. Score it from 1 to 10',
    });
  }
}
