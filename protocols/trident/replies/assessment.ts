import { replies, z } from 'enbanc';
import { applicable, type Scores, scored } from '../rules/dimensions.ts';
import type { Testimony } from '../rules/verdict.ts';
import {
  isRefusal,
  issuesSchema,
  levelSchema,
  type Phase,
  replyScoresSchema,
  requireScores,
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

/** What a review of the Discriminator's is held to. */
export interface Terms {
  phase: Phase;
  /** Null in its first review, where it has the last word on that. */
  visual: boolean | null;
  /** Those of its last review in this phase. */
  previousScores: Scores | null;
}

/** A review that lacks a score, or lowers one without a reason, is malformed and goes back. */
export function assessmentSchema(terms: Terms): z.ZodType<Assessment> {
  const level = terms.phase === 'code' ? levelSchema : assessmentShape.verification_level;
  return replies
    .replyObject({ ...assessmentShape, verification_level: level })
    .superRefine((reply, context) => {
      const { scores } = assessmentTestimony(reply, terms);
      requireScores(scores, terms.visual ?? reply.visual, context);
      const lowered = scored(scores).filter(
        ({ dimension, score }) => score < (terms.previousScores?.[dimension] ?? 0),
      );
      if (lowered.length > 0 && !reply.lowered_because?.length) {
        const message = `is missing. Say why you lowered ${lowered.map(({ name }) => name).join(', ')}`;
        context.addIssue({ code: 'custom', path: ['lowered_because'], message });
      }
    });
}

export function assessmentTestimony(reply: Assessment, { phase, visual }: Terms): Testimony {
  const dimensions = applicable(visual ?? reply.visual);
  const scores = scored(reply.scores).filter(({ dimension }) => dimensions.includes(dimension));
  const lowered = reply.lowered_because?.length ? `Lowered because: ${reply.lowered_because.join('; ')}` : '';
  return {
    scores: Object.fromEntries(scores.map(({ dimension, score }) => [dimension, score])),
    issues: reply.findings,
    approves: !isRefusal(reply.verdict),
    level: phase === 'code' ? (reply.verification_level ?? null) : null,
    summary: [reply.summary, lowered].filter(Boolean).join(' '),
  };
}
