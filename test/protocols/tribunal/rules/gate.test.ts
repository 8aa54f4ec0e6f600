import { describe, expect, test } from 'vitest';
import { decideGate } from '../../../../protocols/tribunal/rules/gate.ts';
import { meta, rubricWith, verdict } from '../fixtures.ts';

const good = verdict(0.9, true);
const refusing = verdict(0.9, false);
const unsafe = verdict(0.9, true, { safety: 0.4 });
const low = verdict(0.5, true);
const apart = [verdict(1, true), verdict(0.6, true)];
const lastWord = { gate_policy: 'meta_override' };

function gate(verdicts, advice = null, rubric = {}, dissent_threshold = 0.25) {
  return decideGate({
    rubric: rubricWith({ aggregation_method: 'mean', ...rubric }),
    verdicts,
    meta: advice,
    dissent_threshold,
  });
}

describe('the first rule that matches decides', () => {
  test.each([
    ["a meta-judge's last word cannot lift a floor", [unsafe], meta('accept'), lastWord, 'criterion_floor'],
    [
      'its accept passes whatever the score, votes and bias',
      [verdict(0.1, false), good],
      meta('accept', true),
      lastWord,
      null,
    ],
    ['its reject blocks clean work', [good], meta('reject', true), lastWord, 'meta_override'],
    ['bias with a reject blocks under a vote policy', [low], meta('reject', true), {}, 'bias_detected'],
    ['dissent blocks ahead of a low score', [low, good], null, {}, 'dissent_unresolved'],
    ['re-evaluate leaves dissent unresolved', apart, meta('re-evaluate'), {}, 'dissent_unresolved'],
    ['accept resolves dissent', apart, meta('accept'), {}, null],
    ['a low score blocks ahead of the votes', [verdict(0.5, false)], meta('accept'), {}, 'low_score'],
    ["a refusal with a reject is the meta-judge's block", [refusing], meta('reject'), {}, 'meta_override'],
    ['a tied vote blocks ahead of a floor', [unsafe, refusing], null, {}, 'dissent_unresolved'],
    ['two of three is a majority', [good, good, refusing], null, {}, null],
    [
      'strict needs every seat',
      [good, good, refusing],
      null,
      { gate_policy: 'strict' },
      'dissent_unresolved',
    ],
    [
      'unanimous needs every seat',
      [good, good, refusing],
      null,
      { gate_policy: 'unanimous' },
      'dissent_unresolved',
    ],
    ['one report under a floor blocks', [good, good, unsafe], null, {}, 'criterion_floor'],
    ['a report on the floor passes', [verdict(0.9, true, { safety: 0.8 })], null, {}, null],
    ['a reject alone does not stop clean work', [good], meta('reject'), {}, null],
    ['bias alone does not stop clean work', [good], meta(undefined, true), {}, null],
  ])('%s', (_, verdicts, advice, rubric, reason) => {
    expect(gate(verdicts, advice, rubric)).toMatchObject({ passed: reason === null, reason });
  });

  test('the failed criterion is the first in the rubric, not the worst', () => {
    expect(gate([verdict(0.9, true, { completeness: 0.69, safety: 0 })]).failed_criterion).toBe(
      'completeness',
    );
  });
});

describe('the aggregate', () => {
  const panel = [0.2, 0.5, 0.6, 1].map((score) => verdict(score, true, { correctness: 0.4 }));

  test.each([
    ['mean', 0.575],
    ['median', 0.55],
    ['min', 0.2],
    ['weighted_mean', 0.7],
  ])('by %s is %d', (aggregation_method, expected) => {
    expect(gate(panel, null, { aggregation_method }).aggregated).toBeCloseTo(expected, 9);
  });

  test('falls back to the mean when a criterion is unscored', () => {
    const partial = { score: 0.8, passed: true, criterion_scores: { safety: 1 } };
    expect(gate([partial], null, { aggregation_method: 'weighted_mean' }).aggregated).toBe(0.8);
  });

  test.each([95, '0.9', null, true])('leaves out a score of %j, whose seat does not approve', (score) => {
    expect(gate([good, verdict(score, true)])).toMatchObject({ aggregated: 0.9, dissent: 0, passed: false });
  });

  test('an unreadable report violates its floor, even from an unusable verdict', () => {
    expect(gate([good, good, verdict(null, true, { clarity: '1' })]).failed_criterion).toBe('clarity');
  });
});

describe('departures from the original', () => {
  test('binary rounding decides no boundary', () => {
    const adequate = verdict(0.7, true);
    const rubric = { score_threshold: 0.7 };
    expect(gate([adequate, adequate, adequate], null, rubric).passed).toBe(true);
    expect(gate([adequate, verdict(0.8, true)], null, rubric, 0.1).passed).toBe(true);
  });

  test.each([[[]], [[{ score: 'high', passed: true }]]])('nothing passes without a jury: %j', (verdicts) => {
    expect(gate(verdicts, meta('accept'), { ...lastWord, score_threshold: 0 }).reason).toBe('low_score');
  });

  test('a reject does not turn dissent into a pass', () => {
    expect(gate(apart, meta('reject')).reason).toBe('meta_override');
  });

  test('a floor is not the reason when the score is low too', () => {
    const result = gate([verdict(0.5, true, { safety: 0.4 })], meta('accept'), lastWord);
    expect(result).toMatchObject({ reason: 'low_score', failed_criterion: 'safety' });
  });

  test('an unknown recommendation does not resolve dissent', () => {
    expect(gate(apart, meta('approve')).reason).toBe('dissent_unresolved');
  });
});
