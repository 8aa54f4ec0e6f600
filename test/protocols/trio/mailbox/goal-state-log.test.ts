import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  goalFile,
  isGoalOf,
  missionOf,
  statesMission,
  taskOf,
} from '../../../../protocols/trio/mailbox/goal.ts';
import { mendLog, parseLog } from '../../../../protocols/trio/mailbox/log.ts';
import {
  BLANK_STATE,
  parseRepairs,
  parseState,
  withFields,
} from '../../../../protocols/trio/mailbox/state.ts';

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
  );
});

test('a goal’s task leaves out the template’s headings only while they are empty', () => {
  const goal = goalFile('Add search.');
  expect(taskOf(goal.replaceAll('\n', ' \n'))).toBe('Add search.');
  expect(taskOf(goal.replaceAll(' ', '\u00a0'))).toBe('Add\u00a0search.');
  expect(taskOf(`${goal}- no index\n`)).toMatch(/## Constraints\n- no index$/);
});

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
  );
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
