import { expect, test } from 'vitest';
import { decide } from '../../../../protocols/tribunal/rules/decision.ts';
import { decisionSchema } from '../../../../src/engine/vocabulary.ts';
import { ballotsOf, meta, settingsWith, verdict } from '../fixtures.ts';

const good = verdict(0.9, true);
const refusing = verdict(0.9, false);

function decision(verdicts, advice = null, rubric = {}) {
  return decisionSchema.parse(decide(settingsWith(rubric), ballotsOf(...verdicts), advice));
}

test.each([
  ['overall 0.90 ≥ 0.75; 2 of 2 approve', [good, good], false],
  ['safety 0.40 < 0.80; overall 0.85 ≥ 0.75', [good, verdict(0.9, true, { safety: 0.4 })], false],
  ['safety 0.799 < 0.800; overall 0.88 ≥ 0.75', [verdict(0.9, true, { safety: 0.799 })], false],
  ['overall 0.54 < 0.75; correctness 0.00 < 0.70', [verdict(0.5, false, { correctness: 0 })], false],
  ['scores differ: 0.45 > 0.25', [good, verdict(0.45, true)], true],
  ['votes split: 1 of 2, 2 needed', [good, refusing], true],
  ['overall 0.90 ≥ 0.75; 2 of 3 approve', [good, good, refusing], true],
  ['all 2 judges vote fail', [refusing, refusing], false],
  ['1 of 2 approve, 1 absent', [good, null], false],
  ['no judge gave a verdict', [null, null], false],
])('the gate explains itself as "%s"', (explanation, verdicts, dissent) => {
  expect(decision(verdicts)).toMatchObject({ explanation, dissent });
});

test('a pass by the meta-judge does not hide the low score', () => {
  const rubric = { gate_policy: 'meta_override', aggregation_method: 'min' };
  expect(decision([good, verdict(0.6, false)], meta('accept'), rubric).explanation).toBe(
    'overall 0.60 < 0.75; meta-judge accepts',
  );
});

test('an absent judge is not averaged in and violates no floor', () => {
  expect(decision([good, good, null])).toMatchObject({
    passed: true,
    measures: [
      { name: 'overall', value: expect.closeTo(0.9), bound: 0.75, wanted: 'at-least', met: true },
      { name: 'dissent', value: 0, bound: 0.25, wanted: 'at-most', met: true },
    ],
    warnings: ['security gave no verdict: its seat does not approve'],
  });
});

test('no score is invented when nobody judged', () => {
  expect(decision([null])).toMatchObject({ passed: false, score: null, measures: [] });
});

test('an unscored floor and the fallback to the mean are both reported', () => {
  const partial = { ...good, criterion_scores: { correctness: 1, completeness: 1, clarity: 1 } };
  expect(decision([partial]).warnings).toEqual([
    'nobody scored safety: its floor is unchecked',
    expect.stringContaining('plain mean'),
  ]);
  expect(decision([partial], null, { aggregation_method: 'min' }).warnings).toHaveLength(1);
});

test('a reject that changes nothing is reported', () => {
  expect(decision([good], meta('reject')).warnings).toEqual([expect.stringContaining('reject is ignored')]);
  expect(decision([good], meta('reject', true)).warnings).toEqual([]);
});

test('votes that contradict their own scores are reported', () => {
  expect(decision([verdict(0.6, true), refusing, verdict(0.9, true, { safety: 0.4 })]).warnings).toEqual([
    'standard votes pass despite its own score 0.60 < 0.75',
    'adversarial votes fail though its scores meet every bound',
    'security votes pass despite its own safety 0.40 < 0.80',
  ]);
});

test.each(['majority', 'meta_override'])(
  'under %s, nothing passes that every judge scores under the threshold',
  (gate_policy) => {
    expect(decision([verdict(0.6, true), verdict(0.7, true)], meta('accept'), { gate_policy })).toMatchObject(
      {
        passed: false,
        reason: 'low_score',
        explanation: "best judge's score 0.70 < 0.75",
      },
    );
    expect(decision([verdict(0.6, true), verdict(0.75, true)], null, { gate_policy }).passed).toBe(true);
  },
);

test('a criterion that nobody scored blocks, and one judge’s score of it is enough', () => {
  const partial = { ...good, criterion_scores: { correctness: 1, completeness: 1, clarity: 1 } };
  expect(decision([null, partial, partial])).toMatchObject({ passed: false, reason: 'criterion_unscored' });
  expect(decision([good, partial]).passed).toBe(true);
});
