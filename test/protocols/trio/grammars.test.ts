import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blockingIssuesIn, criteriaIn } from '../../../src/protocols/trio/mailbox/criteria.ts';
import { goalFile, isGoalOf, missionOf, statesMission } from '../../../src/protocols/trio/mailbox/goal.ts';
import { humanEntry } from '../../../src/protocols/trio/mailbox/human.ts';
import { mendLog, parseLog } from '../../../src/protocols/trio/mailbox/log.ts';
import { parseDelegation, parsePlan } from '../../../src/protocols/trio/mailbox/plan.ts';
import {
  BLANK_QUEUE,
  parseQueue,
  withFault,
  withRetired,
} from '../../../src/protocols/trio/mailbox/queue.ts';
import {
  BLANK_STATE,
  parseRepairs,
  parseState,
  withFields,
} from '../../../src/protocols/trio/mailbox/state.ts';
import { apparentWord, overruled, parseVerdict } from '../../../src/protocols/trio/mailbox/verdict.ts';

const SEEDED = { seed: 6, numRuns: 150 };
const SHA = '123e4567'.repeat(5);
const yaml = (body) => `# Title\n\`\`\`yaml\n${body}\n\`\`\`\n`;

test('STATE takes the last of each key, digits out of prose, and the status as it is written', () => {
  const text =
    'iteration: 1\n - Iteration : no. 3 of 9\nSTATUS: lead-done (see log)\nfrozen: api:A @abc\nmax_iterations: lots';
  expect(parseState(text)).toMatchObject({
    schema: 'legacy',
    iteration: 3,
    status: 'lead-done',
    frozen: ['api:A'],
    problems: [{ line: 5 }],
    missing: ['schema', 'mission'],
  });
  expect(['2\n', '-1', 'two', '', '1 2'].map(parseRepairs)).toEqual([2, 0, 0, 0, 0]);
});

test('a STATE writer changes its own keys in place, and keeps every other line', () => {
  const text = '# State\n- Status: ready\nowner: me\n\n## Key decisions and rationale\n- keep it: small\n';
  expect(withFields(text, { status: 'running', phase: 'idle' })).toBe(
    text.replace('ready\nowner: me', 'running\nowner: me\nphase: idle'),
  );
  fc.assert(
    fc.property(
      fc.array(fc.string()),
      fc.nat(),
      fc.string({ unit: 'binary' }),
      (lines, iteration, mission) => {
        const notes = lines.map((line) => `* ${line}.`);
        const written = withFields(`${BLANK_STATE}${notes.join('\n')}`, {
          iteration: iteration % 1e9,
          mission,
        });
        expect(parseState(written)).toMatchObject({ iteration: iteration % 1e9, status: 'ready' });
        expect(written.split('\n').filter((line) => line.startsWith('* '))).toEqual(notes);
      },
    ),
    SEEDED,
  );
});

test('slices read in both list styles, with defaults, comments and paths that YAML would refuse', () => {
  const { slices } = parsePlan(
    `writes: [prose]\n${yaml('other: 1')}${yaml(`Slices:
  # first
  - id: a-1
    writes: [app/[id].ts, *.md, "api:A"]
     Status: Planned # soon
    accepts: ["a, b", 'c']

  - id: b
    gate: true
    iteration: 2
    reads:
      - api:A
      - "x: y"`)}`,
  );
  expect(slices).toEqual([
    {
      id: 'a-1',
      writes: ['app/[id].ts', '*.md', 'api:A'],
      reads: [],
      repo: '.',
      gate: false,
      status: 'planned',
      iteration: null,
      accepts: ['a, b', 'c'],
    },
    {
      id: 'b',
      writes: [],
      reads: ['api:A', 'x: y'],
      repo: '.',
      gate: true,
      status: 'in_progress',
      iteration: 2,
      accepts: [],
    },
  ]);
  expect(
    ['DELEGATE: YES\n', '\n**Delegate:** no, since', 'I would DELEGATE: YES'].map(parseDelegation),
  ).toEqual([true, false, null]);
});

test.each([
  ['slices: soon\n  - id: a', 3],
  ['slices:\n  text\n  - id: a', 4],
  ['slices:\n  - writes: [a]', 4],
  ['slices:\n  - id: Not Kebab', 4],
  ['slices:\n  - id: a\n    owner: me', 5],
  ['slices:\n  - id: a\n    status: done', 5],
  ['slices:\n  - id: a\n    iteration: 1.5', 5],
  ['slices:\n  - id: a\n    writes: a.js', 5],
  ['slices:\n  - id: a\n    writes: [a.js\n    reads: []', 5],
  ['slices:\n  - id: a\n    gate: maybe', 5],
  ['slices:\n  - id: a\n  - id: a', 5],
])('the slices block %j is malformed at line %i', (body, line) => {
  expect(parsePlan(yaml(body))).toMatchObject({ slices: null, problems: [{ file: 'PLAN.md', line }] });
});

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

test('the log keeps every line that names an iteration, whoever wrote it and however', () => {
  const log = [
    '# Trio loop log',
    '- iter 1 | Evaluator | VERDICT: ITERATE scope=local:a.js — a | b | started_at: 2026-01-01T00:00:00Z | duration_sec: 12',
    '- iteration 2 | auditor | looked',
    '2026-01-02 | Lead | iteration 3 | planned',
    '- iter ? no fields',
    'free text',
  ];
  expect(parseLog(log.join('\n'))).toMatchObject([
    {
      iteration: 1,
      role: 'evaluator',
      verdict: 'ITERATE',
      scope: 'local:a.js',
      duration_sec: '12',
      text: expect.stringMatching(/a \| b$/),
    },
    { iteration: 2, role: 'auditor', text: 'looked' },
    { iteration: 3, role: 'lead', text: 'planned' },
    { iteration: null, role: null },
  ]);
  expect(mendLog('# Log\n- a\n', '- b\n- a\n- b\n')).toEqual({ log: '# Log\n- a\n- b\n', added: '- b' });
});

test('a bad queue entry is reported and dropped, and the others survive', () => {
  const retired = (slice, sha) => `  - slice: ${slice}\n    sha: ${sha}\n    at: 2026-01-01T00:00:00+01:00`;
  const fault = (id, scope, rest = 'status: open') =>
    `  - id: ${id}\n    slice: a\n    observed_at: abc1234\n    scope: ${scope}\n    reason: it fails: see #4\n      and wraps\n    ${rest}`;
  const queue = parseQueue(
    yaml(
      [
        'retired:',
        retired('a', '0'.repeat(40)),
        retired('a', SHA),
        retired('b', SHA),
        retired('b', 'abc'),
      ].join('\n'),
    ) +
      yaml(
        [
          'faults:',
          fault('f1', 'local:a,b', 'status: taken\n    status: done'),
          fault('f2', '[a, b]', 'status: wontfix'),
          fault('f3', 'design,a'),
          fault('f4', 'scope=design'),
          fault('f1', 'design'),
        ].join('\n'),
      ) +
      fault('f5', 'a'),
  );
  expect(queue.latest).toMatchObject([{ slice: 'a', sha: SHA }]);
  expect(queue.faults).toMatchObject([
    { id: 'f1', scope: ['a', 'b'], reason: 'it fails: see #4 and wraps', status: 'taken' },
    { id: 'f2', scope: ['a', 'b'], status: 'open' },
  ]);
  expect(queue.problems.map(({ line }) => line).sort((a, b) => a - b)).toEqual([14, 34, 38, 45, 49, 57]);
});

test('what is written to the queue reads back, once, and nothing else in the file changes', () => {
  const reasons = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => /\S/.test(text));
  fc.assert(
    fc.property(
      fc.constantFrom('', 'Notes\n', BLANK_QUEUE, yaml('faults: []')),
      fc.oneof(reasons, fc.lorem()),
      (start, reason) => {
        const fault = { slice: 'a', observed_at: SHA, scope: ['a b.js', 'c'], reason };
        const entry = { slice: 'a', sha: SHA, at: '2026-01-01T00:00:00Z' };
        const written = withRetired(withFault(start, fault), entry);
        expect(parseQueue(written)).toMatchObject({
          latest: [entry],
          faults: [{ ...fault, id: 'f1', reason: reason.replaceAll(/\s+/g, ' ').trim() }],
          problems: [],
        });
        expect(withRetired(withFault(written, fault), entry)).toBe(written);
        expect(written.startsWith(start.split('\n')[0])).toBe(true);
      },
    ),
    SEEDED,
  );
});

test('a goal states its own mission, and no other', () => {
  expect(missionOf('# Search\n\nprofile: data\n\n## Mission\n\nLoad v1.2\nagain. Then rest.')).toBe(
    'Load v1.2 again.',
  );
  expect(statesMission('# Goal\nAdd search.', 'Add search')).toBe(true);
  expect(statesMission('# Goal\nAdd search and export.', 'Add search.')).toBe(false);
  expect(isGoalOf(`${goalFile('Add search')}- fast\n`, 'Add search')).toBe(true);
  expect(isGoalOf(goalFile('Add search. Make it fast.'), 'Add search.')).toBe(false);
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.lorem({ mode: 'sentences' }), fc.string()), { minLength: 1 }),
      (lines) => {
        const task = lines.join('\n');
        const goal = goalFile(task);
        return isGoalOf(goal, task) && (missionOf(goal) === '' || statesMission(goal, missionOf(goal)));
      },
    ),
    SEEDED,
  );
});

test('no text makes a reader throw, and no answer can write a heading of its own', () => {
  const pieces = [
    '```yaml',
    '```',
    'slices:',
    'faults:',
    'retired:',
    '- id: a',
    '  - slice: a',
    'writes: [',
    'reason: &a *b',
    '- iter',
  ];
  const texts = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary' })))
    .map((lines) => lines.join('\n'));
  fc.assert(
    fc.property(texts, (text) => {
      for (const read of [parseState, parsePlan, parseVerdict, parseQueue, parseLog, criteriaIn, missionOf])
        read(text);
      const [, ...body] = humanEntry({ id: 'abcdef12', at: 'now', iteration: 1, text }).split(
        /[\n\r\u2028\u2029]/,
      );
      return body.every((line) => line.startsWith('>'));
    }),
    SEEDED,
  );
});
