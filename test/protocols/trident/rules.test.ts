import { expect, test } from 'vitest';
import { arbiterSchema, assessmentSchema } from '../../../protocols/trident/replies/reviews.ts';
import { isApproved } from '../../../protocols/trident/rules/gate.ts';
import { advance, applyImpasse } from '../../../protocols/trident/rules/strikes.ts';
import { readResult } from '../../../src/engine/turn/replies/read-result.ts';
import { ASSESSMENT, HIGH, scoring } from './replies.ts';

function read(changes, terms = {}) {
  const schema = assessmentSchema({ phase: 'code', visual: false, previousScores: null, ...terms });
  return readResult(JSON.stringify({ ...ASSESSMENT, ...changes }), schema);
}

test.each([
  ['a missing score', scoring({ safety: undefined }), {}, 'scores.safety: is missing'],
  ['a score of 11', scoring({ safety: 11 }), {}, 'scores.safety'],
  ['a score of 0.9', scoring({ safety: 0.9 }), {}, 'scores.safety'],
  ['a score in quotes', scoring({ safety: '9' }), {}, 'scores.safety'],
  ['no visual scores for a visual task', {}, { visual: true }, 'scores.visual_quality'],
  ['no visual scores when it says visual', { visual: true }, { visual: null }, 'scores.creative_impact'],
  ['no verification level for code', { verification_level: undefined }, {}, 'verification_level'],
  ['a low score under another name', scoring({ security: 3 }), {}, '"security" is no dimension'],
  ['a must-fix under another key', { must_fix: ['It crashes.'] }, {}, 'must_fix'],
  ['no findings', { findings: undefined }, {}, 'findings'],
  [
    'a drop with no reason',
    { lowered_because: ' ' },
    { previousScores: { ...HIGH, safety: 10 } },
    'lowered Safety',
  ],
])('a review with %s goes back', (_, changes, terms, complaint) => {
  expect(read(changes, terms).failure).toMatchObject({
    kind: 'invalid-result',
    message: expect.stringContaining(complaint),
  });
});

test('scores may have their full names, and those that do not apply may be N/A', () => {
  const scores = { ...HIGH, safety: undefined, Safety: 10, 'Visual Quality': 'N/A', measurability: 9 };
  expect(read({ scores }).result.scores).toEqual({ ...HIGH, safety: 10 });
});

test.each([['a fact'], [['a fact']], [{ facts: ['a fact'] }]])(
  'knowledge may be given as %j',
  (knowledge) => {
    expect(read({ knowledge }).result.knowledge.facts).toEqual(['a fact']);
  },
);

test('an Arbiter that refuses without a reason is asked for one', () => {
  const { failure } = readResult('{"passed": false, "summary": "", "findings": []}', arbiterSchema(false));
  expect(failure.message).toContain('no reason is given');
});

test('an Arbiter that sits alone approves only with every score', () => {
  const rule = (fields, reviewsAlone) =>
    readResult(
      JSON.stringify({ passed: true, summary: 'Fine.', findings: [], ...fields }),
      arbiterSchema(false, reviewsAlone),
    );
  expect(rule({}, true).failure.message).toContain('scores.correctness: is missing');
  expect(rule(scoring({ safety: undefined }), true).failure.message).toContain('scores.safety');
  expect(
    [rule({ scores: HIGH }, true), rule({ passed: false }, true), rule({}, false)].map(
      ({ failure }) => failure,
    ),
  ).toEqual([null, null, null]);
});

test.each([
  ['**READY**', true],
  ['PASS, with no conditions', true],
  ['READY once the lock is added', false],
  ['Pass with conditions', false],
])('the verdict word %j stands: %s', (word, stands) => {
  const ruling = { passed: true, summary: '', findings: [], recommendation: word };
  expect(arbiterSchema(false).safeParse(ruling).success).toBe(stands);
  expect(read({ verdict: word }).failure === null).toBe(stands);
});

test('every sequence of votes ends by round 3, in an Arbiter’s pass or at an impasse', () => {
  const vote = (passed) => ({ passed, level: 1 });
  const failed = { assessment: vote(false), opinions: [] };
  /** Every state in which the loop goes on, after any refusals from this one. */
  const continuing = (before) =>
    (before.round < 3
      ? [failed, { assessment: vote(true), opinions: [vote(false)] }]
      : [{ assessment: null, opinions: [vote(false)] }]
    ).flatMap((reviews) => {
      const after = advance(before, reviews);
      expect(isApproved(reviews)).toBe(false);
      return applyImpasse(after, reviews, { maxArbiterFails: 3 }) ? [] : [after, ...continuing(after)];
    });

  const reached = continuing({ round: 1, refusals: 0 }).map(({ round, refusals }) => `${round}.${refusals}`);
  expect([...new Set(reached)].sort().join(' ')).toBe('1.1 1.2 2.0 2.1 2.2 3.0 3.1 3.2 3.3');
});
