import { z } from 'zod';
import type { Review } from '../../engine/vocabulary.ts';
import { canonicalName, type Rubric, withoutNulls } from './rubric.ts';
import { recommendationSchema } from './rules/tally.ts';
import { missedBound } from './rules/warnings.ts';

// A reply that fails goes back to the model with these messages, so each says what to send.
const scoreSchema = z.number({ error: 'must be a JSON number from 0 to 1, such as 0.85' }).min(0).max(1);
const flagSchema = z.boolean({ error: 'must be true or false, without quotes' });
const textSchema = z.string({ error: 'must be a string' });

const findingSchema = replyObject({
  text: z.string({ error: 'must be a string that says what is wrong' }).trim().min(1),
  blocking: flagSchema,
  file: textSchema.optional(),
  line: z.int({ error: 'must be one line number, such as 12, or be left out' }).min(1).optional(),
  id: aside(z.string()),
});

const verdictShape = {
  score: scoreSchema,
  passed: flagSchema,
  criterion_scores: z.record(z.string(), scoreSchema),
  feedback_summary: textSchema.default(''),
  findings: z.array(findingSchema, { error: 'must be an array of findings' }).optional(),
  criteria_evaluated: aside(z.array(z.string())),
  strengths_count: aside(z.int().min(0)),
  weaknesses_count: aside(z.int().min(0)),
  confidence: aside(scoreSchema),
  file_path: aside(z.string()),
};
export type Verdict = z.infer<z.ZodObject<typeof verdictShape>>;

export function verdictSchema(rubric: Rubric): z.ZodType<Verdict> {
  return replyObject({ ...verdictShape, criterion_scores: criterionScoresSchema(rubric) }).superRefine(
    (verdict, context) => {
      const message = contradiction(rubric, verdict);
      if (message) context.addIssue({ code: 'custom', path: ['passed'], message });
    },
  );
}

const biasSchema = z.enum(['position', 'verbosity', 'self_enhancement', 'sycophancy', 'refusal', 'length']);
const qualitySchema = z.enum(['sound', 'questionable', 'biased'], {
  error: 'must be "sound", "questionable" or "biased"',
});

export const metaSchema = replyObject({
  verdict_quality: z.preprocess(asKeyword, qualitySchema),
  bias_detected: flagSchema,
  bias_types: aside(z.preprocess(knownBiases, z.array(biasSchema))),
  override_recommendation: aside(z.preprocess(asKeyword, recommendationSchema)),
  confidence: aside(scoreSchema),
  summary: aside(z.string()),
});
export type MetaReply = z.infer<typeof metaSchema>;

export function verdictReview(verdict: Verdict): Review {
  return {
    vote: verdict.passed ? 'pass' : 'fail',
    score: verdict.score,
    scores: verdict.criterion_scores,
    summary: verdict.feedback_summary,
    findings: verdict.findings ?? [],
  };
}

export function metaReview(meta: MetaReply): Review {
  const sentences = [
    `The verdicts are ${meta.verdict_quality}.`,
    meta.bias_detected && `Bias found${meta.bias_types?.length ? `: ${meta.bias_types.join(', ')}` : ''}.`,
    meta.override_recommendation && `Recommends: ${meta.override_recommendation}.`,
    meta.summary,
  ];
  return { vote: null, score: null, scores: {}, summary: sentences.filter(Boolean).join(' '), findings: [] };
}

function contradiction(rubric: Rubric, verdict: Verdict): string | null {
  const { passed, findings, feedback_summary } = verdict;
  if (passed) {
    if (!findings?.some(({ blocking }) => blocking)) return null;
    return 'is true, yet a finding is blocking. Vote false, or mark the finding as not blocking';
  }
  if (findings?.length) return null;
  if (feedback_summary.trim() === '') {
    return 'is false, yet no reason is given. Say what must change in feedback_summary and findings';
  }
  if (findings === undefined || missedBound(rubric, verdict)) return null;
  return 'is false, yet findings is empty and every score meets its bound. Add the finding that blocks, or vote true';
}

/** Scores by the rubric's own spelling of each name. Other names, and null scores, are dropped. */
function criterionScoresSchema({ criteria }: Rubric): z.ZodType<Record<string, number>> {
  const names = criteria.map(({ name }) => name);
  const shape = Object.fromEntries(names.map((name) => [name, scoreSchema.exactOptional()]));
  const error = `must be an object with a score for each criterion that you assessed: ${names.join(', ')}`;
  return z.preprocess(
    (value, context) => {
      if (!isObject(value)) return value;
      // No prototype, so that a criterion may be called `constructor`.
      const scores: Record<string, unknown> = Object.create(null);
      for (const [written, score] of Object.entries(withoutNulls(value))) {
        const name = names.find((known) => canonicalName(known) === canonicalName(written));
        if (name === undefined) continue;
        if (name in scores && scores[name] !== score)
          context.addIssue(`scores "${name}" twice. Give it one score`);
        scores[name] = score;
      }
      return scores;
    },
    z.object(shape, { error }),
  );
}

/** Drops unknown fields, and takes null for a field left out. */
function replyObject<Shape extends z.ZodRawShape>(shape: Shape) {
  const fields = z.object(shape, {
    error: `must be a JSON object with the fields ${Object.keys(shape).join(', ')}`,
  });
  return z.preprocess((value) => (isObject(value) ? withoutNulls(value) : value), fields);
}

/** A field that is not worth another turn: when it is malformed it counts as left out. */
function aside<Schema extends z.ZodType>(schema: Schema) {
  return schema.optional().catch(undefined).optional();
}

function asKeyword(value: unknown): unknown {
  return typeof value === 'string' ? canonicalName(value) : value;
}

function knownBiases(value: unknown): unknown {
  return [value]
    .flat()
    .map(asKeyword)
    .filter((word) => biasSchema.safeParse(word).success);
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
