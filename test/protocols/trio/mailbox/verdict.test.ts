import { expect, test } from 'vitest';
import { blockingIssuesIn, criteriaIn } from '../../../../protocols/trio/mailbox/criteria.ts';
import {
  apparentWord,
  overruled,
  parseVerdict,
  withPlainHead,
} from '../../../../protocols/trio/mailbox/verdict.ts';

const SHA = '123e4567'.repeat(5);

test.each([
  ['VERDICT: SHIP', { word: 'SHIP', scope: null }],
  ['\n  # verdict:ship — looks good \nVERDICT: BLOCKED', { word: 'SHIP' }],
  ['VERDICT: ITERATE Scope=Design', { word: 'ITERATE', scope: 'design' }],
  ['VERDICT: ITERATE scope=local:A.js,b/c.js', { scope: 'local', paths: ['A.js', 'b/c.js'] }],
  ['VERDICT: NEEDS_HUMAN', { word: 'NEEDS_HUMAN' }],
])('%j is a verdict', (text, ruling) => {
  expect(parseVerdict(text)).toMatchObject({ ruling, problem: null });
});

test.each([
  'VERDICT: SHIPPED',
  'VERDICT: SHIP scope=design',
  'VERDICT: ITERATE scope=local:a, b',
  'VERDICT: ITERATE scope=local:',
  'Here it is:\nVERDICT: SHIP',
  `## slice a @${SHA} — SHIP`,
])('%j is not one to route on', (text) => {
  expect(parseVerdict(text)).toMatchObject({ ruling: null, problem: { line: 1 } });
});

test('a verdict’s fields are read outside its code fences, and an open loop’s may be sections alone', () => {
  const text =
    'VERDICT: SHIP\n```\ncommit: feed\n```\n- **Attempt:** `1-ab`\nevaluated: ABC123\ncommit: abc1234 (the fix)\n';
  expect(parseVerdict(text)).toMatchObject({ attempt: '1-ab', evaluated: 'abc123', commits: ['abc1234'] });
  expect(parseVerdict('## slice a @abc1234 — ITERATE', true)).toMatchObject({
    ruling: null,
    problem: null,
    grades: [{ slice: 'a' }],
  });
  expect(apparentWord('# Review\nOverall: ship')).toBe('SHIP');
  const rewritten = overruled(text, 'ITERATE', 'A check is red.');
  expect(overruled(rewritten, 'ITERATE', 'A check is red.')).toBe(rewritten);
  expect(rewritten).not.toContain('SHIP');
});

test.each([
  ['- rejects failed logins: PASS — 5 passed, 0 failed', 'passed'],
  ['- C1: PASS (was FAIL last time; `# fail 0`)', 'passed'],
  ['| C2 | **FAIL** | no output |', 'failed'],
  ['1. PASS (unit), FAIL (browser)', 'failed'],
  ['- FAIL the parser will pass', 'failed'],
  ['### C3 — Unverified', 'unverified'],
  ['- the banner is unverified since there is no browser', 'unverified'],
  ['- C4: not run', 'unverified'],
  ['- c5 failed', 'failed'],
  ['- C6: PARTIAL — unit tests: pass', 'unverified'],
  ['- C7: PASS (partial)', 'unverified'],
  ['- C8: PASS with caveats', 'unverified'],
  ['- C9 (verify: human): pending, needs a person', 'unverified'],
  ['| C10 | N/A | no browser |', 'unverified'],
  ['- [ ] it is quick', 'unverified'],
  ['- C11: NOT MET', 'failed'],
  ['- C12 does not PASS yet', 'failed'],
  ['- C13: met — ran it', 'passed'],
  ['- [x] it is quick', 'passed'],
  ['- shows the state (pending): PASS — 3 passed, 0 skipped', 'passed'],
  ['Totals: 4 PASS, 0 FAIL, 0 unverified', undefined],
  ['| criterion | result |', undefined],
])('the criterion %j is %s', (line, result) => {
  expect(criteriaIn(`## Criteria results\n${line}\n## Guidance\n- x: FAIL`)[0]?.result).toBe(result);
});

test('blocking issues are the items of their own section, and "none" is none', () => {
  const issues = (body) =>
    blockingIssuesIn(`## Blocking issues\n${body}\n## Non-blocking issues\n- x`).map(({ text }) => text);
  expect(issues('1. a\n   more\n2. None of the tests run')).toEqual(['a more', 'None of the tests run']);
  expect(
    [
      'None.',
      'None identified.',
      'There are no blocking issues.',
      '- (none)',
      '_No blocking issues found._',
      'None — all is well',
      '',
    ].flatMap(issues),
  ).toEqual([]);
});

test('among results, an item or a row with none is unverified', () => {
  const results = (body) => criteriaIn(`## Criteria results\n${body}`).map(({ result }) => result);
  expect(results('- a: PASS\n- b: could not try it\n- c\n  - PASS')).toEqual([
    'passed',
    'unverified',
    'passed',
  ]);
  expect(results('| what | how |\n|---|---|\n| a | PASS |\n| b | nearly |')).toEqual([
    'passed',
    'unverified',
  ]);
  expect(results('### a\n- Result: PASS\n- Ran the suite')).toEqual(['passed']);
});

test.each(['**VERDICT: SHIP**', '**VERDICT:** SHIP', '## VERDICT: `SHIP`', 'VERDICT: **SHIP**'])(
  'the first line %j is made plain',
  (line) => {
    expect(withPlainHead(`${line}\n**why**`)).toBe('VERDICT: SHIP\n**why**');
  },
);
