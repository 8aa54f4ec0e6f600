import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gateLine } from '../../../protocols/tribunal/gate-lines.ts';
import { UsageError } from '../../../src/base/errors.ts';
import { anyDamage, readOrRefused, SEEDED } from '../../support/writing.ts';

const name = 'says "no"';
const input = {
  rubric: { id: 'r', criteria: [{ name, weight: 1, min_pass: 0.9 }] },
  verdicts: [{ score: 1, passed: true, criterion_scores: { [name]: 0.75 } }],
};
const answer = {
  aggregated: 0.75,
  dissent: 0,
  passed: false,
  reason: 'criterion_floor',
  failed_criterion: name,
};

test('a bare line gets the defaults, and a quote in a name survives', () => {
  expect(JSON.parse(JSON.stringify(gateLine(JSON.stringify(input), 'line 1')))).toStrictEqual(answer);
});

test('a wrapped line has its id echoed, and its expectation ignored', () => {
  const line = JSON.stringify({ id: 'a', input, expected: { passed: true } });
  expect(gateLine(line, 'line 1')).toStrictEqual({ id: 'a', ...answer });
});

test.each([
  ['{"rubric"', 'not a JSON object'],
  ['{"meta": 1, "meta": 2}', 'the line has the key "meta" twice'],
  ['[]', 'not a JSON object'],
  ['{"verdicts": []}', 'rubric: missing'],
  [JSON.stringify({ ...input, dissent_threshold: 25 }), 'dissent_threshold: found 25'],
  [JSON.stringify({ ...input, rubric: { id: 'r' } }), 'rubric: criteria: missing'],
])('the bad line %s is reported with its place', (line, message) => {
  expect(() => gateLine(line, 'cases:3')).toThrow(UsageError);
  expect(() => gateLine(line, 'cases:3')).toThrow(`cases:3: ${message}`);
});

test('a line with any damage is decided, or refused with its place', () => {
  fc.assert(
    fc.property(anyDamage(JSON.stringify(input)), (line) =>
      readOrRefused(() => gateLine(line, 'cases:3'), /^cases:3: /),
    ),
    SEEDED,
  );
});
