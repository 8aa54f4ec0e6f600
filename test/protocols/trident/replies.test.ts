import { expect, test } from 'vitest';
import { assessmentSchema } from '../../../protocols/trident/replies/assessment.ts';
import { rulingSchema } from '../../../protocols/trident/replies/ruling.ts';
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
  const { failure } = readResult('{"passed": false, "summary": "", "findings": []}', rulingSchema(false));
  expect(failure.message).toContain('no reason is given');
});

test('an Arbiter that sits alone approves only with every score', () => {
  const rule = (fields, sitsAlone) =>
    readResult(
      JSON.stringify({ passed: true, summary: 'Fine.', findings: [], ...fields }),
      rulingSchema(false, sitsAlone),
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
  expect(rulingSchema(false).safeParse(ruling).success).toBe(stands);
  expect(read({ verdict: word }).failure === null).toBe(stands);
});
