import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../../../protocols/tribunal/rules/decision.ts';
import { comparison } from '../../../../protocols/tribunal/rules/figures.ts';
import { decideGate } from '../../../../protocols/tribunal/rules/gate.ts';
import { ballotsOf, meta, rubricWith, settingsWith, verdict } from '../fixtures.ts';

// Mostly high, so that a fair share of the generated panels pass.
const score = fc
  .oneof({ weight: 6, arbitrary: fc.integer({ min: 80, max: 100 }) }, fc.integer({ min: 0, max: 100 }))
  .map((points) => points / 100);
const vote = fc.constantFrom(true, true, true, false);
const wellFormed = fc
  .tuple(score, vote, fc.record({ safety: score, correctness: score }))
  .map((parts) => verdict(...parts));
const advice = fc
  .tuple(fc.constantFrom(undefined, 'accept', 'reject', 're-evaluate'), fc.boolean())
  .map((parts) => meta(...parts));
const terms = fc.record({
  gate_policy: fc.constantFrom('strict', 'majority', 'unanimous', 'meta_override'),
  aggregation_method: fc.constantFrom('mean', 'median', 'min', 'weighted_mean'),
  score_threshold: fc.constantFrom(0, 0.75, 0.875),
});
const input = fc.record({
  rubric: terms.map(rubricWith),
  verdicts: fc.array(wellFormed, { maxLength: 5 }),
  meta: advice,
  dissent_threshold: fc.constantFrom(0.1, 0.25),
});

function always(...parts) {
  fc.assert(fc.property(...parts), { numRuns: 500 });
}

test('the order of the judges does not matter', () => {
  always(input, (given) => {
    const { aggregated, ...rest } = decideGate(given);
    const reversed = decideGate({ ...given, verdicts: given.verdicts.toReversed() });
    expect(reversed).toEqual({ ...rest, aggregated: expect.closeTo(aggregated, 9) });
  });
});

test('no panel and no meta-judge outweighs one score under a floor', () => {
  always(input, (given) => {
    const verdicts = [...given.verdicts, verdict(1, true, { safety: 0.79 })];
    expect(decideGate({ ...given, verdicts }).passed).toBe(false);
  });
});

test('a reject never passes what would be blocked without it', () => {
  always(input, (given) => {
    const passes = (word) =>
      decideGate({ ...given, meta: { ...given.meta, override_recommendation: word } }).passed;
    expect(passes('reject') && !passes(undefined)).toBe(false);
  });
});

test('an absent judge moves no figure and never helps the work pass', () => {
  always(input, (given) => {
    const before = decideGate(given);
    const after = decideGate({ ...given, verdicts: [...given.verdicts, null] });
    expect([after.aggregated, after.dissent]).toEqual([before.aggregated, before.dissent]);
    expect(after.passed && !before.passed).toBe(false);
  });
});

test('any JSON at all can be given as verdicts, and none of it passes', () => {
  always(input, fc.array(fc.jsonValue()), fc.jsonValue(), (given, verdicts, junk) => {
    expect(decideGate({ ...given, verdicts, meta: junk })).toMatchObject({ passed: false, aggregated: 0 });
  });
});

test('an explanation fits two lines of 35 columns', () => {
  always(
    terms,
    fc.array(fc.option(wellFormed), { minLength: 1, maxLength: 3 }),
    advice,
    (rubric, verdicts, reply) => {
      expect(decide(settingsWith(rubric), ballotsOf(...verdicts), reply).explanation).toMatch(
        /^.{1,35}( .{1,35})?$/,
      );
    },
  );
});

test('a printed comparison is true as printed', () => {
  always(
    fc.integer({ min: 1, max: 1000 }),
    fc.double({ min: 1e-12, max: 1e-3, noNaN: true }),
    (points, gap) => {
      const [left, right] = comparison(points / 1000 - gap, '<', points / 1000)
        .split(' < ')
        .map(Number);
      expect(left).toBeLessThan(right);
      expect(right).toBe(points / 1000);
    },
  );
});
