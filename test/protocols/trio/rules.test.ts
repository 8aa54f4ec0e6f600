import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pulseOf } from '../../../protocols/trio/mailbox/liveness.ts';
import { sliceState } from '../../../protocols/trio/mailbox/survey.ts';
import { parseVerdict } from '../../../protocols/trio/mailbox/verdict.ts';
import { backlogOf, isClear } from '../../../protocols/trio/rules/backlog.ts';
import { decide, verdictFaults } from '../../../protocols/trio/rules/evaluation.ts';
import { gradeIn } from '../../../protocols/trio/rules/grading.ts';
import { covers, isCodeChanging, meet } from '../../../protocols/trio/rules/paths.ts';
import { route } from '../../../protocols/trio/rules/routing.ts';
import { gapsIn, humanCheckIn, objectionsIn } from '../../../protocols/trio/rules/shipping.ts';
import { wavesOf } from '../../../protocols/trio/rules/waves.ts';

const PIN = 'ab12'.repeat(10);
const slice = (id, more = {}) => ({
  id,
  writes: [id],
  reads: [],
  repo: '.',
  gate: false,
  status: 'planned',
  iteration: 1,
  accepts: [],
  ...more,
});
const queue = (more = {}) => ({ retired: [], latest: [], faults: [], problems: [], ...more });

test.each([
  ['SHIP', 1, { next: 'retire', status: 'needs_retirement' }],
  ['ITERATE', 1, { next: 'full', repairs: 0, status: 'running', isCapped: false }],
  ['ITERATE scope=design', 2, { next: 'full', repairs: 0, status: 'running', isCapped: false }],
  ['ITERATE scope=local:a', 0, { next: 'repair', repairs: 1, status: 'running' }],
  ['ITERATE scope=local:a', 1, { next: 'repair', repairs: 2, status: 'running' }],
  ['ITERATE scope=local:a', 2, { next: 'full', repairs: 0, status: 'running', isCapped: true }],
  ['NEEDS_HUMAN', 0, { next: 'ask', status: 'needs_human' }],
  ['BLOCKED', 0, { next: 'ask', status: 'blocked' }],
])('%s after %i repairs leads to %j', (first, repairs, expected) => {
  expect(route(parseVerdict(`VERDICT: ${first}`).ruling, repairs)).toMatchObject(expected);
});

const BOUND = `attempt: 2-ff\nevaluated: ${PIN.slice(0, 7)}`;

test.each([
  [`SHIP\n${BOUND}\n## Criteria results\n- a: PASS\n## Blocking issues\nNone.`, null],
  ['ITERATE', null],
  [`SHIP\nattempt: 1-ee\nevaluated: ${PIN}`, 'attempt: 2-ff'],
  [`SHIP\nevaluated: ${PIN}`, 'attempt: 2-ff'],
  ['ITERATE\nattempt: 1-ee', 'attempt: 2-ff'],
  ['SHIP\nattempt: 2-ff\nevaluated: 0000000', `evaluated: ${PIN}`],
  ['SHIP\nattempt: 2-ff', `evaluated: ${PIN}`],
  [
    `SHIP\n${BOUND}\n## Criteria results\n- a: PASS\n- b: FAIL`,
    'line 6: SHIP cannot stand beside the failed',
  ],
  [`SHIP\n${BOUND}\n| b | unverified |`, 'the unverified'],
  [`SHIP\n${BOUND}\n## Blocking issues\n1. It crashes`, 'the blocking issue'],
  [`SHIP\n${BOUND}\n## slice a @${PIN} — SHIP\n## Criteria results\n- b: FAIL`, 'the failed'],
  [`SHIP — all green, no conditions\n${BOUND}`, null],
  [`SHIP (once the migration is added)\n${BOUND}`, 'the condition'],
  [`SHIP — green after the repair\n${BOUND}\n## What changed\n- Blocking issue 1: fixed`, null],
  [`SHIP\n${BOUND}\n## Blocking issues\nNone, provided that it is migrated`, 'migrated'],
  [`SHIP with conditions\n${BOUND}`, 'the condition'],
  [`SHIP\n${BOUND}\n## Conditions\n- Add the migration`, 'Add the migration'],
  [`SHIP\n${BOUND}\n**Blockers:**\n- It crashes`, 'It crashes'],
  [`SHIP\n${BOUND}\n- **Must fix:** it crashes`, 'it crashes'],
  [`SHIP\n${BOUND}\nBlocking issues: none`, null],
  [`SHIP\n${BOUND}\n## Blocking issues\nNone.\n## Blocking issues\n- It crashes`, 'It crashes'],
  [`SHIP\n${BOUND}\nOn second thought:\n**VERDICT: ITERATE**`, 'the second verdict'],
  ['NEEDS_HUMAN', '## Human check'],
])('the verdict %j is refused for: %s', (text, fault) => {
  const faults = verdictFaults(`VERDICT: ${text}`, { attempt: '2-ff', pin: PIN }, false);
  expect(faults).toEqual(fault ? [expect.stringContaining(fault)] : []);
});

test('waiving every blocking issue passes an ITERATE, unless something is unverified', () => {
  const ruling = { word: 'ITERATE', scope: null, paths: [] };
  expect(decide({ ruling, text: '- a: FAIL' }, false)).toMatchObject({ passed: false, reason: 'iterate' });
  expect(decide({ ruling, text: '- a: FAIL' }, true).passed).toBe(true);
  expect(decide({ ruling, text: '- a: FAIL', awaitsHuman: true }, true).passed).toBe(false);
  expect(decide({ ruling, text: '- a: FAIL\n- b: unverified' }, true).passed).toBe(false);
});

test('a slice’s grade is the evaluator’s own, for that commit, and the worse where it gave two', () => {
  const section = (word, sha = PIN) => `## slice a @${sha} — ${word}\nVERDICT: SHIP\nwhy`;
  const grade = (reply, file = '', earlier = 0) => gradeIn({ reply, file, earlier }, 'a', PIN);
  expect(grade(section('ITERATE'))).toMatchObject({ ruling: { word: 'ITERATE' }, text: 'why' });
  expect(grade(section('SHIP'), section('ITERATE')).ruling.word).toBe('ITERATE');
  expect(grade('Done.', section('SHIP'), 1)).toBeNull();
  expect(grade(section('SHIP', 'ffff000'))).toBeNull();
  expect(grade('Done.', 'VERDICT: SHIP')).toBeNull();
  expect(grade('Done.', 'VERDICT: BLOCKED').ruling.word).toBe('BLOCKED');
});

test('a declared path covers itself and what is below it, and an interface covers no file', () => {
  expect(['./src/', 'src/a.js', 'sr', 'api:src'].map((entry) => covers(entry, 'src/a.js'))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  const changesCode = (entry) => isCodeChanging(slice('a', { writes: [entry] }), 'box');
  expect(
    ['api:A', './loop/PLAN.md', 'loop-x/', 'box/x', 'loop-utils.js', 'loops/a'].filter(changesCode),
  ).toEqual(['loop-utils.js', 'loops/a']);
});

test('a wave holds slices that neither write nor read each other’s files', () => {
  const ids = (slices, frozen = []) =>
    wavesOf(slices, 3, frozen).map((wave) => wave.map(({ id }) => id).join(''));
  const reader = slice('b', { reads: ['api:A'] });
  expect(ids([slice('a', { writes: ['api:A'] }), reader, slice('c')])).toEqual(['ac', 'b']);
  expect(ids([slice('a', { writes: ['api:A'] }), reader], ['api:A'])).toEqual(['ab']);
  expect(ids([slice('a', { gate: true }), slice('b'), slice('c', { writes: ['b/x'] })])).toEqual([
    'a',
    'b',
    'c',
  ]);
  expect(ids([...'abcd'].map((id) => slice(id)))).toEqual(['abc', 'd']);

  const paths = fc.subarray(['a', 'a/x', 'b', 'c', 'api:A']);
  fc.assert(
    fc.property(fc.array(fc.record({ writes: paths, reads: paths })), (declared) => {
      const slices = declared.map((more, index) => slice(`s${index}`, more));
      const waves = wavesOf(slices, 4);
      const waveOf = (member) => waves.findIndex((wave) => wave.includes(member));
      const clash = (a, b) => meet(a.writes, [...b.writes, ...b.reads]) || meet(b.writes, a.reads);
      expect(waves.flat()).toHaveLength(slices.length);
      return slices.every((a, index) =>
        slices.slice(index + 1).every((b) => !clash(a, b) || waveOf(a) < waveOf(b)),
      );
    }),
    { seed: 6 },
  );
});

test('faults come before slices, and the end waits for the queue’s problems too', () => {
  const backlog = (more) => backlogOf({ slices: [slice('a')], problems: [] }, queue(more), new Map());
  const faults = (...statuses) => ({ faults: statuses.map((status) => ({ status })) });
  const latest = [{ slice: 'a', sha: PIN }];
  expect(backlog(faults('done', 'stale'))).toMatchObject({ next: 'a', isBackedUp: false });
  expect(backlog(faults('open'))).toMatchObject({ next: null, isBackedUp: false });
  expect(backlog(faults('open', 'taken'))).toMatchObject({ next: null, isBackedUp: true });
  expect(isClear(backlog({ latest }))).toBe(true);
  expect(isClear(backlog({ latest, problems: [{ file: 'QUEUE.md', line: 3, message: 'bad' }] }))).toBe(false);
  expect(isClear(backlog({ latest: [...latest, { slice: 'ghost', sha: PIN }] }))).toBe(false);
});

test.each([
  ['planned', false, null, []],
  ['retired', true, null, []],
  ['shipped', true, 'SHIP', ['done']],
  ['faulted', true, 'ITERATE', []],
  ['faulted', true, 'SHIP', ['open', 'taken']],
  ['repairing', true, 'ITERATE', ['taken']],
])('a slice is %s when retired is %s, its grade %s and its faults %j', (state, isRetired, word, statuses) => {
  const evidence = {
    queue: queue({
      latest: isRetired ? [{ slice: 'a', sha: PIN }] : [],
      faults: statuses.map((status) => ({ slice: 'a', status })),
    }),
    verdict: parseVerdict(word ? `## slice a @${PIN.slice(0, 7)} — ${word}` : '', true),
    hasCommit: false,
  };
  expect(sliceState(slice('a'), evidence)).toBe(state);
});

test.each([
  ['fresh', {}, 899],
  ['stale', {}, 901],
  ['fresh', { ttl_s: 1 }, 59],
  ['stale', { ttl_s: 1e9 }, 14_401],
  ['future', {}, -121],
  ['schema', { schema: 2, done: true }, 0],
  ['done', { done: true, updated_at: null }, 0],
  ['no-timestamp', { updated_at: 'soon' }, 0],
  ['pid-dead', { pid: 2 ** 22 + 1 }, 0],
])('a heartbeat is %s with %j at the age of %i s', (pulse, more, age) => {
  const beat = {
    schema: 1,
    done: false,
    updated_at: '2026-01-01T00:00:00Z',
    ttl_s: null,
    pid: process.pid,
    phase: 'lead',
    ...more,
  };
  expect(pulseOf(beat, Date.parse('2026-01-01T00:00:00Z') + age * 1000)).toBe(pulse);
});

test('a slice’s grade may be in bold, and a condition in its heading is an objection', () => {
  const grade = (reply) => gradeIn({ reply, file: '', earlier: 0 }, 'a', PIN);
  expect(grade(`## slice a @${PIN} — **SHIP**`).ruling.word).toBe('SHIP');
  expect(objectionsIn(grade(`## slice a @${PIN} — SHIP if the flag is removed`).text)).toEqual([
    expect.stringContaining('if the flag is removed'),
  ]);
});

test.each([
  ['', 'needs evidence'],
  ['Looks good to me.', 'needs evidence'],
  ['## Criteria results\n- AC1: PASS\n- AC2: PASS\n## Blocking issues\nNone.', 'needs evidence'],
  ['- AC1: PASS — ran it', 'the criterion AC2'],
  ['- AC1: PASS\n- AC2: PASS\n## Attempts to break it\n- empty input', null],
  ['| AC1 | npm test | PASS |\n| AC2 | curl | PASS |', null],
  ['- all of it: PASS — ran it', null],
])('the SHIP %j has the gap: %s', (body, gap) => {
  const plan = '## Acceptance criteria\n- AC1 it runs\n- **AC2** it is quick';
  expect(gapsIn(`VERDICT: SHIP\n${BOUND}\n${body}`, plan)).toEqual(gap ? [expect.stringContaining(gap)] : []);
});

test.each([
  ['- no flicker on a phone (`verify: human`)', true],
  ['**Mode:** human-gate', true],
  ['There are no `verify: human` criteria.', false],
  ['No criterion is tagged verify: human.', false],
  ['verify: human criteria: none', false],
  ['There are no remaining `verify: human` criteria.', false],
  ['mode: test-first', false],
])('%j leaves a check to a person: %s', (line, isLeft) => {
  expect(humanCheckIn('# Plan', line)).toBe(isLeft ? line : null);
});
