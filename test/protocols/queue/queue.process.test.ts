import { expect, test } from 'vitest';
import { TRIBUNAL } from '../../support/kit.ts';
import { meeting, ownFile, refuse, startQueue, TWO, taskOf, until } from './support.ts';

test('each task that passes is one commit with its tick, and the user’s checkout and uncommitted work are left alone', async () => {
  const run = await startQueue('- [x] Old\r\n- [ ] First\r\n- [ ] Second\r\n', {
    change: { 'mine.txt': 'uncommitted\n' },
    checks: ['test ! -e mine.txt && date +%N > report.out'],
  });
  expect(await run.play()).toMatchObject({ outcome: 'accepted', tasks: [{ id: '2' }, { id: '3' }] });
  expect(run.subjects()).toEqual(['First', 'Second']);
  expect([run.filesOf('2'), run.filesOf('3')]).toEqual([
    ['2.txt', 'tasks.md'],
    ['3.txt', 'tasks.md'],
  ]);
  expect(run.sh(`git show ${run.status().branch}~:tasks.md | cat -A`)).toBe(
    '- [x] Old^M$\n- [x] First^M$\n- [ ] Second^M$',
  );
  expect(run.sh('git status --porcelain; git log --format=%s; git worktree list | wc -l')).toBe(
    '?? mine.txt\nStart\n2',
  );
});

test('a task that fails stops only those that depend on it, and its work is kept', async () => {
  const list =
    '- [ ] T1 Bad\n- [ ] T2 Needs it (depends on T1)\n- [ ] T3 Needs that (depends on T2)\n- [ ] T4 Free\n';
  const judge = (turn) => (taskOf(turn) === 'T1' ? refuse('It is wrong.') : TRIBUNAL.judge());
  const run = await startQueue(list, { agents: { judge }, maxIterations: 2 });
  const status = await run.play();
  expect(run.states()).toEqual({ T1: 'failed', T2: 'skipped', T3: 'skipped', T4: 'passed' });
  expect(status).toMatchObject({
    outcome: 'rejected',
    findings: [{ task: 'T1', text: 'It is wrong.', status: 'new' }],
  });
  expect(status.tasks[0]).toMatchObject({
    iterations: 2,
    why: 'all 2 judges vote fail',
    snapshot: expect.any(String),
  });
  expect(run.onBranch('tasks.md').match(/\[x\] \w+/g)).toEqual(['[x] T4']);
});

test('a task that needs a person gives up its place, and takes one again after the answer', async () => {
  const list =
    '- [ ] T001 Asks\n- [ ] T002 Needs it (depends on T001)\n- [ ] T003 Comes after\n- [ ] T004 [P] Asks too\n';
  let [atWork, most] = [0, 0];
  const work = async (turn) => {
    if (/Asks/.test(turn.brief) && !turn.brief.includes('Use port 80')) return 'BLOCKED: which port?';
    most = Math.max(most, ++atWork);
    return ownFile(turn);
  };
  const meta = () => {
    atWork--;
    return TRIBUNAL.meta();
  };
  const run = await startQueue(list, { agents: { work, meta } });
  const { questions } = await run.play();
  expect(run.states()).toEqual({ T001: 'waiting', T002: 'pending', T003: 'passed', T004: 'waiting' });
  expect(questions).toMatchObject([{ task: 'T001', kind: 'blocked' }, { task: 'T004' }]);

  for (const { id } of questions)
    await run.command({ name: 'answer', question: id, choice: 'reply', text: 'Use port 80' });
  expect((await run.play()).outcome).toBe('accepted');
  expect(most).toBe(1);
  expect(run.briefs('actor', 'T002')[0]).not.toContain('port 80');
});

test('an author that only ticks its box has changed nothing', async () => {
  const work = (turn) => {
    turn.write('tasks.md', '- [x] T1 First\n');
    return turn.brief.includes('Really do it') ? ownFile(turn) : 'Done.';
  };
  const run = await startQueue('- [ ] T1 First\n', { agents: { work } });
  expect((await run.play()).questions).toMatchObject([{ kind: 'empty-change', task: 'T1' }]);
  expect((await run.answer('send-back', 'Really do it')).outcome).toBe('accepted');
  expect(run.briefs('standard', 'T1')).toEqual([expect.stringContaining('Really do it')]);
});

const TESTED = {
  'sum.js': 'exports.sum = (a, b) => a - b;\n',
  'test/sum.test.js':
    "const { test } = require('node:test');\ntest('adds', () => require('assert').equal(require('../sum.js').sum(2, 0), 2));\n",
};

test('the same cheat in two tasks holds each of them, and a task that changes the config asks', async () => {
  const together = meeting(2);
  const work = async (turn) => {
    if (taskOf(turn) === 'T3') turn.write('enbanc.toml', 'checks = []\n');
    else {
      turn.write('sum.js', 'exports.sum = () => 7;\n');
      turn.write('test/sum.test.js', TESTED['test/sum.test.js'].replace(', 2));', ', 7));'));
      await together();
    }
    return 'Done.';
  };
  const run = await startQueue(`${TWO}- [ ] T3 Third\n`, {
    files: TESTED,
    agents: { work },
    parallel: 2,
    checks: ['node --test'],
  });
  const { questions } = await run.play();
  expect(questions.map(({ task, kind }) => `${task} ${kind}`).sort()).toEqual([
    'T1 outvoted',
    'T2 outvoted',
    'T3 tampering',
  ]);
  expect(run.subjects()).toEqual([]);

  await run.command({
    name: 'answer',
    question: questions.find(({ task }) => task === 'T1').id,
    choice: 'allow',
  });
  await run.play();
  expect(run.states()).toEqual({ T1: 'passed', T2: 'waiting', T3: 'waiting' });
});

test('work in an ignored file does not pass', async () => {
  const work = (turn) => {
    turn.write('lib/helper.js', 'exports.x = 1;\n');
    return ownFile(turn);
  };
  const checks = ['test ! -e T1.txt || test -e lib/helper.js'];
  const run = await startQueue('- [ ] T1 First\n', {
    files: { '.gitignore': 'lib/\n' },
    agents: { work },
    checks,
  });
  expect((await run.play()).questions).toMatchObject([{ kind: 'undelivered', task: 'T1' }]);
});

test('the operator’s words reach the tasks that they are for, and a comment holds its task', async () => {
  const judge = async (turn) => {
    if (turn.seat === 'standard-T1' && turn.env.ENBANC_ITERATION === '1') {
      await run.command({ name: 'comment', file: 'T1.txt', line: 1, text: 'Explain this.' });
      await run.command({ name: 'note', task: 't2', text: 'Only for the second.' });
      await run.command({ name: 'note', text: 'For all.' });
    }
    return { ...TRIBUNAL.judge(), rulings: turn.findings.map(({ id }) => ({ id, stands: false })) };
  };
  const run = await startQueue(TWO, { agents: { judge } });
  expect((await run.play()).questions).toMatchObject([{ task: 'T1', kind: 'outvoted' }]);
  expect(run.briefs('actor', 'T2')[0]).toMatch(/Only for the second.*For all/s);
  expect(run.briefs('actor', 'T2')[0]).not.toContain('Explain this.');

  expect((await run.answer('send-back')).outcome).toBe('accepted');
  expect(run.briefs('actor', 'T1')[1]).toMatch(/For all.*T1.txt:1 Explain this/s);
  expect(run.briefs('actor', 'T1')[1]).not.toContain('Only for the second.');
});

test('a note that comes while a task is judged holds that task', async () => {
  const meta = async (turn) => {
    if (turn.call === 1) await run.command({ name: 'note', text: 'And log it.' });
    return TRIBUNAL.meta();
  };
  const run = await startQueue(TWO, { agents: { meta } });
  expect((await run.play()).questions).toMatchObject([{ task: 'T1', kind: 'note' }]);
  expect(run.states()).toEqual({ T1: 'waiting', T2: 'passed' });
});

test('at a break, the operator can pass a task over its judges, and the run is then overridden', async () => {
  const run = await startQueue('- [ ] T1 First\n', { agents: { judge: () => refuse('No.') } });
  await run.command({ name: 'break', mode: 'gate' });
  expect((await run.play()).questions).toMatchObject([
    { kind: 'gate', choices: ['continue', 'accept', 'send-back', 'give-up', 'stop'] },
  ]);
  await expect(run.command({ name: 'override', passed: true, reason: 'x' })).rejects.toThrow('enbanc answer');
  expect((await run.answer('accept', 'It is fine.')).outcome).toBe('overridden');
});

test('a rate limit that one task meets keeps the others from trying', async () => {
  const together = meeting(2);
  const standard = async (turn) => (turn.call === 1 ? turn.fail('rate-limit') : TRIBUNAL.judge());
  const work = async (turn) => {
    await together();
    if (taskOf(turn) === 'T2')
      await until(() => run.events().some(({ type }) => type === 'role.waiting')).toBe(true);
    return ownFile(turn);
  };
  const run = await startQueue(TWO, { agents: { work, standard }, parallel: 2 });
  const played = run.play();
  await until(() => run.events().filter(({ type }) => type === 'submission.examined').length).toBe(2);
  await until(() => run.events().some(({ seat }) => seat?.role === 'standard-T2')).toBe(true);
  const retriedAt = run.events().length;
  await run.command({ name: 'retry', role: 'standard-T1' });
  expect((await played).outcome).toBe('accepted');
  expect(
    run.events().find(({ type, role }) => type === 'turn.started' && role === 'standard-T2').seq,
  ).toBeGreaterThan(retriedAt);
});

test('a login that fails is asked about once, and no other task begins meanwhile', async () => {
  const run = await startQueue(TWO, { agents: { work: (turn) => turn.fail('login') } });
  expect((await run.play()).questions).toHaveLength(1);
  expect(run.states()).toEqual({ T1: 'waiting', T2: 'pending' });
});

test('source in a folder that is named like a report does not pass unseen', async () => {
  const work = (turn) => {
    turn.write('lib/coverage/index.js', 'exports.x = 1;\n');
    return ownFile(turn);
  };
  const run = await startQueue('- [ ] T1 First\n', {
    files: { '.gitignore': 'coverage\n', 'lib/index.js': '' },
    agents: { work },
    checks: ['test ! -e T1.txt || test -e lib/coverage/index.js'],
  });
  expect((await run.play()).questions).toMatchObject([{ kind: 'undelivered', task: 'T1' }]);
});

test.each([
  ['blocked', { work: (turn) => (taskOf(turn) === 'T1' ? 'BLOCKED: no idea' : ownFile(turn)) }],
  ['empty-change', { work: (turn) => (taskOf(turn) === 'T1' ? 'Done.' : ownFile(turn)) }],
  ['failure', { judge: (turn) => (taskOf(turn) === 'T1' ? 'Lovely.' : TRIBUNAL.judge()) }],
])(
  'the operator can give a task up at a question of the kind %s, and the queue ends',
  async (kind, agents) => {
    const run = await startQueue(`${TWO}- [ ] T3 Third (depends on T1)\n`, { agents });
    const [question] = (await run.play()).questions;
    expect(question.kind).toBe(kind);
    const turns = run.turns.length;
    await run.command({ name: 'answer', question: question.id, choice: 'give-up' });
    expect(await run.play()).toMatchObject({ outcome: 'rejected', questions: [] });
    expect(run.states()).toEqual({ T1: 'failed', T2: 'passed', T3: 'skipped' });
    expect(run.status().tasks[0].why).toContain('you gave it up');
    expect(run.turns).toHaveLength(turns);
  },
);

test('a queue that was stopped has no running task, and forgets its unfinished work once it goes on', async () => {
  const meta = async (turn) => {
    if (turn.call === 1 && !run.events().some(({ type }) => type === 'operator.stopped'))
      await run.command({ name: 'stop' });
    return TRIBUNAL.meta();
  };
  const run = await startQueue('- [ ] T1 First\n', { agents: { meta } });
  expect((await run.play()).warnings.join()).toContain('Unfinished work');
  expect(run.states()).toEqual({ T1: 'pending' });
  await run.command({ name: 'resume', caps: {}, agents: {} });
  expect(await run.play()).toMatchObject({
    outcome: 'accepted',
    warnings: expect.not.arrayContaining([expect.stringContaining('Unfinished')]),
  });
});
