import { type ReviewSummary, replies, z } from 'enbanc';
import { canonicalName, type Rubric } from './rubric.ts';
import { missedBound } from './rules/explanation.ts';

// A reply that fails goes back to the model with these messages, so each says what to send.
const scoreSchema = z.number({ error: 'must be a JSON number from 0 to 1, such as 0.85' }).min(0).max(1);

const verdictShape = {
  score: scoreSchema,
  passed: replies.flagSchema,
  criterion_scores: z.record(z.string(), scoreSchema),
  feedback_summary: replies.textSchema.default(''),
  findings: z
    .array(replies.replyObject(replies.findingShape), { error: 'must be an array of findings' })
    .optional(),
  criteria_evaluated: replies.aside(z.array(z.string())),
  strengths_count: replies.aside(z.int().min(0)),
  weaknesses_count: replies.aside(z.int().min(0)),
  confidence: replies.aside(scoreSchema),
  file_path: replies.aside(z.string()),
};
export type Verdict = z.infer<z.ZodObject<typeof verdictShape>>;

/** With `scoresAll`, an approval must score every criterion: the jury relies on this seat for the floors. */
export function verdictSchema(rubric: Rubric, scoresAll = false): z.ZodType<Verdict> {
  return replies
    .replyObject({ ...verdictShape, criterion_scores: criterionScoresSchema(rubric) })
    .superRefine((verdict, context) => {
      const message = contradiction(rubric, verdict);
      if (message) context.addIssue({ code: 'custom', path: ['passed'], message });
      const unscored = rubric.criteria.filter(({ name }) => !Object.hasOwn(verdict.criterion_scores, name));
      for (const { name } of scoresAll && verdict.passed ? unscored : []) {
        const path = ['criterion_scores', name];
        context.addIssue({
          code: 'custom',
          path,
          message: 'is missing. An approval must score every criterion',
        });
      }
    });
}

const biasSchema = z.enum(['position', 'verbosity', 'self_enhancement', 'sycophancy', 'refusal', 'length']);
/** What cannot turn a pass into a block may be left out. */
const HARMLESS_ADVICE =
  /^\W*(none|null|n\/a|no( override| recommendation)?|approved?|accepted|pass(ed)?|)\W*$/i;

const metaFields = replies.replyObject({
  verdict_quality: replies.keyword('sound', 'questionable', 'biased'),
  bias_detected: replies.flagSchema,
  bias_types: replies.aside(z.preprocess(knownBiases, z.array(biasSchema))),
  override_recommendation: replies.keyword('accept', 'reject', 're-evaluate').optional(),
  confidence: replies.aside(scoreSchema),
  summary: replies.aside(z.string()),
});
export const metaSchema = z.preprocess(withRecommendation, metaFields);
export type MetaReply = z.infer<typeof metaSchema>;

export function verdictReview(verdict: Verdict): ReviewSummary {
  return {
    vote: verdict.passed ? 'pass' : 'fail',
    score: verdict.score,
    scores: verdict.criterion_scores,
    summary: verdict.feedback_summary,
    findings: verdict.findings ?? [],
  };
}

export function metaReview(meta: MetaReply): ReviewSummary {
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

/** Scores by the rubric's own spelling of each name. Null scores are dropped, and so are other names that change nothing. */
function criterionScoresSchema({ criteria, score_threshold }: Rubric): z.ZodType<Record<string, number>> {
  const names = criteria.map(({ name }) => name);
  const shape = Object.fromEntries(names.map((name) => [name, scoreSchema.exactOptional()]));
  const error = `must be an object with a score for each criterion that you assessed: ${names.join(', ')}`;
  return z.preprocess(
    (value, context) => {
      if (!replies.isObject(value)) return value;
      // No prototype, so that a criterion may be called `constructor`.
      const scores: Record<string, unknown> = Object.create(null);
      const unknown = new Map<string, number>();
      for (const [written, score] of Object.entries(replies.withoutNulls(value))) {
        const name =
          names.find((known) => canonicalName(known) === canonicalName(written)) ??
          names.find((known) => replies.isSameWord(known, written));
        if (name === undefined) {
          unknown.set(written, Number.parseFloat(String(score)));
          continue;
        }
        if (name in scores && scores[name] !== score) {
          context.addIssue(`scores "${name}" twice. Give it one score`);
        }
        scores[name] = score;
      }
      const isBlocked = criteria.some(({ name, min_pass }) => Number(scores[name]) < min_pass);
      const bar = Math.max(
        score_threshold,
        ...criteria.map(({ name, min_pass }) => (name in scores ? 0 : min_pass)),
      );
      for (const [written, score] of unknown) {
        if (isBlocked || !(score < bar)) continue;
        context.addIssue(
          `"${written}" is no criterion, so its score would not count. Use only ${names.join(', ')}`,
        );
      }
      return scores;
    },
    z.object(shape, { error }),
  );
}

/** A rejection under a shorter key still counts, and one in other words goes back. */
function withRecommendation(reply: unknown): unknown {
  if (!replies.isObject(reply)) return reply;
  const { override_recommendation, recommendation, override, ...rest } = replies.withoutNulls(reply);
  const misplaced = [recommendation, override].find((word) => /^\W*reject/i.test(String(word)));
  const word = override_recommendation || misplaced || '';
  return HARMLESS_ADVICE.test(String(word)) ? rest : { ...rest, override_recommendation: word };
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
