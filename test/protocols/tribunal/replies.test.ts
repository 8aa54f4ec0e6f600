import { expect, test } from 'vitest';
import { z } from 'zod';
import { metaReview, metaSchema, verdictReview, verdictSchema } from '../../../protocols/tribunal/replies.ts';
import { rubricWith, verdict } from './fixtures.ts';

const schema = verdictSchema(rubricWith());
const good = verdict(0.9, true);
const blocker = { text: 'It throws.', blocking: true };

test('a verdict is tidied: nulls and unknown fields go, and names take the spelling of the rubric', () => {
  const reply = {
    ...good,
    criterion_scores: { ' Safety ': 0.9, clarity: null, vibes: 7 },
    findings: [{ text: 'Long name.', blocking: false, file: null, line: null, severity: 'low' }],
    confidence: 'high',
    mood: 'fine',
  };
  const tidy = {
    ...good,
    criterion_scores: { safety: 0.9 },
    findings: [{ text: 'Long name.', blocking: false }],
  };
  expect(schema.parse(reply)).toEqual(tidy);
});

test.each([
  ['a percentage', { ...good, score: 95 }, 'from 0 to 1'],
  ['a score in quotes', verdict(0.9, true, { safety: '0.9' }), 'criterion_scores.safety'],
  ['a vote in quotes', verdict(0.9, 'true'), 'without quotes'],
  ['no criterion scores', { score: 0.9, passed: true }, 'correctness, completeness, safety, clarity'],
  ['two scores for one criterion', verdict(0.9, true, { Safety: 0.1 }), '"safety" twice'],
  ['an approval with a blocker', { ...good, findings: [blocker] }, 'a finding is blocking'],
  [
    'a refusal that finds nothing wrong',
    { ...verdict(0.9, false), findings: [] },
    'every score meets its bound',
  ],
  ['a refusal without a word', { ...verdict(0.2, false), feedback_summary: null }, 'no reason is given'],
  ['an array', [good], 'must be a JSON object'],
])('%s is sent back', (_, reply, message) => {
  expect(z.prettifyError(schema.safeParse(reply).error)).toContain(message);
});

test.each([
  ['an approval with a low score', verdict(0.2, true)],
  ['a refusal in prose alone', verdict(0.9, false)],
  ['a refusal that rests on a floor', { ...verdict(0.9, false, { safety: 0.1 }), findings: [] }],
])('%s stands', (_, reply) => {
  expect(schema.parse(reply)).toEqual(reply);
});

test('a criterion may share its name with a property of every object', () => {
  const odd = verdictSchema(rubricWith({ criteria: [{ name: 'constructor', weight: 1, min_pass: 0 }] }));
  expect(Object.keys(odd.parse(good).criterion_scores)).toEqual([]);
});

test("the meta-judge's keywords are matched in any case, and unknown ones dropped", () => {
  const reply = { verdict_quality: ' Biased', bias_detected: true, bias_types: ['Verbosity', 'mood'] };
  const parse = (word) => metaSchema.parse({ ...reply, override_recommendation: word });
  expect(parse('REJECT ')).toEqual({
    verdict_quality: 'biased',
    bias_detected: true,
    bias_types: ['verbosity'],
    override_recommendation: 'reject',
  });
  expect(parse('approve').override_recommendation).toBeUndefined();
});

test('both replies can be described as JSON Schema', () => {
  expect(z.toJSONSchema(schema, { io: 'input' })).toMatchObject({
    required: ['score', 'passed', 'criterion_scores'],
    properties: { criterion_scores: { properties: { safety: { type: 'number', maximum: 1 } } } },
  });
  expect(z.toJSONSchema(metaSchema, { io: 'input' }).required).toEqual(['verdict_quality', 'bias_detected']);
});

test('a judge has a vote, and the meta-judge only an opinion', () => {
  expect(verdictReview({ ...verdict(0.4, false), findings: [blocker] })).toMatchObject({
    vote: 'fail',
    score: 0.4,
    findings: [blocker],
  });
  expect(
    metaReview({ verdict_quality: 'biased', bias_detected: true, bias_types: ['length'], summary: 'Harsh.' }),
  ).toMatchObject({
    vote: null,
    summary: 'The verdicts are biased. Bias found: length. Harsh.',
  });
});

test.each([['12-15'], ['L12–L15'], ['12'], ['lines 12, 40'], [[12, 15]], [{ start: 12, end: 15 }]])(
  'the line %j is line 12',
  (line) => {
    expect(schema.parse({ ...verdict(0.4, false), findings: [{ ...blocker, line }] }).findings[0].line).toBe(
      12,
    );
  },
);

test('a low score under another name goes back, and a name in bold is the same name', () => {
  const { safety: _, ...others } = good.criterion_scores;
  const problem = (scores) => schema.safeParse({ ...good, criterion_scores: scores }).error?.message;
  expect(problem({ ...others, security: 0.78 })).toContain('is no criterion');
  expect(problem({ ...good.criterion_scores, security: 0.2 })).toContain('is no criterion');
  expect(
    schema.parse({ ...good, criterion_scores: { ...others, '**Safety**': 0.1 } }).criterion_scores.safety,
  ).toBe(0.1);
});

test('the seat that covers the rubric cannot approve with a criterion left out', () => {
  const partial = verdict(0.9, true, { safety: null });
  expect(z.prettifyError(verdictSchema(rubricWith(), true).safeParse(partial).error)).toContain(
    'criterion_scores.safety',
  );
  expect(schema.safeParse(partial).success).toBe(true);
});

test("the meta-judge's rejection is never dropped", () => {
  const parse = (fields) =>
    metaSchema.safeParse({ verdict_quality: 'biased', bias_detected: true, ...fields });
  expect(parse({ recommendation: 'reject' }).data.override_recommendation).toBe('reject');
  expect(parse({ override_recommendation: '**Reject**' }).data.override_recommendation).toBe('reject');
  expect(parse({ override_recommendation: 'send it back' }).success).toBe(false);
  expect(parse({ override_recommendation: 'none' }).data).not.toHaveProperty('override_recommendation');
});
