import { type ReviewSummary, replies, userInput, z } from 'enbanc';
import { applicable, dimensionNamed, PASS_MARK, type Scores, scored } from '../rules/dimensions.ts';
import type { Verdict } from '../rules/gate.ts';

export type Phase = 'design' | 'code';

export const scoreSchema = z.number({ error: 'must be a JSON number from 1 to 10' }).min(1).max(10);

export const levelSchema = z.literal([1, 2, 3], {
  error: 'must be 1 (you ran it), 2 (you inspected logs of a run) or 3 (you only read it)',
});

export const issuesSchema = z.array(
  replies.replyObject({ ...replies.findingShape, dimension: replies.aside(z.string()) }),
  {
    error: 'must be an array of findings, or []',
  },
);

/** A list of sentences. Models also send a bare one, or an object for each. */
export const sentencesSchema = z.preprocess(
  (value) => (value === undefined ? value : [value].flat().map(asSentence).filter(Boolean)),
  z.array(z.string(), { error: 'must be an array of strings, or []' }),
);

/**
 * Scores by key or by full name. A malformed visual score is dropped, since it may not apply. An unknown name is
 * dropped too, unless it has the only low score.
 */
export function replyScoresSchema(visual: boolean): z.ZodType<Scores> {
  const shape = Object.fromEntries(
    applicable(visual).map((dimension) => [
      dimension,
      applicable(false).includes(dimension) ? scoreSchema.optional() : replies.aside(scoreSchema),
    ]),
  );
  return z.preprocess(
    (value, context) => (replies.isObject(value) ? byDimension(value, context) : value),
    z.object(shape, { error: `must be an object with the scores ${Object.keys(shape).join(', ')}` }),
  );
}

function byDimension(written: object, context: z.RefinementCtx): object {
  const scores = new Map<string, unknown>();
  const isLow = (score: unknown): boolean => Number.parseFloat(String(score)) < PASS_MARK;
  const lowUnknown: string[] = [];
  for (const [name, score] of Object.entries(replies.withoutNulls(written))) {
    const dimension = dimensionNamed(name);
    if (!dimension && isLow(score)) lowUnknown.push(name);
    if (!dimension || (typeof score === 'string' && userInput.normalizeName(score) === 'n/a')) continue;
    if (scores.has(dimension)) context.addIssue(`scores "${dimension}" twice. Give it one score`);
    scores.set(dimension, score);
  }
  if (lowUnknown.length > 0 && ![...scores.values()].some(isLow)) {
    context.addIssue(
      `"${lowUnknown[0]}" is no dimension, and its score would not count. Put it in the one that it belongs to`,
    );
  }
  return Object.fromEntries(scores);
}

const APPROVAL = /^[\W_]*(?:ready|pass|approve|accept)\w*/i;

/** A verdict in the reviewer's own words. An approval with a condition is neither a yes nor a no, and goes back. */
export const verdictWordSchema = replies.aside(z.string()).refine((word = '') => {
  const [firstSentence = ''] = word.replace(APPROVAL, '').split(/[.;]\s/);
  return isRefusal(word) || !replies.isConditional(firstSentence);
}, 'approves on a condition. Make the condition a blocking finding, or leave it out');

/** Whether a verdict word, where one is given, is anything but an approval. */
export function isRefusal(word = ''): boolean {
  return word.trim() !== '' && !APPROVAL.test(word);
}

/** The verdict as screens and reports show it. */
export function reviewOf({ passed, scores, summary, issues, objections }: Verdict): ReviewSummary {
  const rows = scored(scores);
  return {
    vote: passed ? 'pass' : 'fail',
    score: rows.length > 0 ? Math.min(...rows.map(({ score }) => score)) : null,
    scores: Object.fromEntries(rows.map(({ name, score }) => [name, score])),
    summary: summary || objections.map(({ text }) => text).join('; '),
    findings: issues.map(({ dimension: _, ...finding }) => finding),
  };
}

function asSentence(value: unknown): string {
  if (!replies.isObject(value)) return String(value ?? '').trim();
  return Object.entries(value)
    .map(([key, part]) => `${key}: ${typeof part === 'string' ? part : JSON.stringify(part)}`)
    .join('; ');
}
