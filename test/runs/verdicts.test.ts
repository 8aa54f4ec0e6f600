import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

test('work that the jury approves is accepted, and the events say how', async () => {
  const project = makeProject();
  const { exitCode, stdout } = await project.run('--json', '--check', 'test -f README.md');

  expect(exitCode).toBe(0);
  const events = stdout.split('\n').map((line) => JSON.parse(line));
  expect(events).toEqual(project.events());
  expect(events.at(-1)).toMatchObject({
    v: 2,
    seq: events.length,
    type: 'run.finished',
    outcome: 'accepted',
  });
  expect(await project.status()).toMatchObject({
    v: 1,
    protocol: 'tribunal',
    dir: project.dir,
    pid: null,
    state: 'finished',
    outcome: 'accepted',
    iteration: 1,
    gates: [{ iteration: 1, passed: true, reason: null, overridden: false }],
    waiting_gate: null,
    questions: [],
  });
  expect(project.git('status', '--porcelain')).toBe('?? work.txt');
});

test('perfect scores with a red check do not pass', async () => {
  const project = makeProject({ cast: { judge: (turn) => turn.verdict(1) } });
  const { exitCode } = await project.run(
    '--check',
    'test ! -f work.txt || { echo "CI=$CI is red"; exit 1; }',
    '--max-iterations',
    '2',
  );

  expect(exitCode).toBe(1);
  expect(await project.status()).toMatchObject({
    outcome: 'rejected',
    gates: [{ reason: 'checks_failed' }, { reason: 'checks_failed' }],
  });
  expect(project.calls('actor')[1].brief).toContain('CI=true is red');
});

test('a run with no checks says so', async () => {
  const { stdout } = await makeProject().run();
  expect(stdout).toContain('No checks were run');
});

test('a judge that always crashes costs no iteration, and resume tries it again', async () => {
  const project = makeProject({
    cast: {
      adversarial: (turn) => {
        if (turn.model === 'mended') return;
        console.error('the model is on fire');
        process.exit(1);
      },
    },
  });
  const { exitCode, stdout } = await project.run();

  expect(exitCode).toBe(4);
  expect(stdout).toContain('the model is on fire');
  expect(project.calls('adversarial')).toHaveLength(2);
  expect(await project.status()).toMatchObject({
    state: 'waiting',
    iteration: 1,
    gates: [],
    questions: [{ id: 'q1', kind: 'failure', choices: ['retry', 'reassign', 'skip', 'stop'] }],
  });

  expect((await project.enbanc('resume', '--agent', 'adversarial=cast:mended')).exitCode).toBe(0);
  expect(project.calls('actor')).toHaveLength(1);
  expect(project.calls('standard')).toHaveLength(1);
});

test('a skipped seat does not approve, so a panel of two cannot pass without it', async () => {
  const project = makeProject({ cast: { adversarial: () => process.exit(1) } });
  await project.run('--max-iterations', '1');
  await project.enbanc('answer', 'skip');

  expect((await project.enbanc('resume')).exitCode).toBe(1);
});

test.each([
  ['truncated', () => '{"score": 0.9, "passed": tr'],
  ['prose', () => 'Looks good to me!'],
  [
    'an approval with a blocker',
    (turn) => turn.verdict(0.9, { findings: [{ text: 'loses data', blocking: true }] }),
  ],
  ['a refusal with no finding', (turn) => turn.verdict(0.9, { passed: false, findings: [] })],
])('a verdict that is %s goes back once, and then passes nothing', async (_, adversarial) => {
  const project = makeProject({ cast: { adversarial } });

  expect((await project.run()).exitCode).toBe(4);
  const briefs = project
    .calls('adversarial')
    .map(({ brief }) => brief.includes('Your last attempt could not be used'));
  expect(briefs).toEqual([false, true]);
  expect((await project.status()).gates).toEqual([]);
});

test('a verdict in a code fence, after prose, counts', async () => {
  const project = makeProject({
    cast: {
      judge: (turn) => `I checked {all} of it.\n\`\`\`json\n${JSON.stringify(turn.verdict(0.9))}\n\`\`\``,
    },
  });
  expect((await project.run()).exitCode).toBe(0);
});

test('an actor that changes nothing needs the operator, and is sent back within its iteration', async () => {
  const project = makeProject({
    cast: { actor: (turn) => (turn.call < 3 ? 'Which database do you mean?' : undefined) },
  });
  const { exitCode, stdout } = await project.run('--check', 'date +%N > stamp.txt');
  expect(exitCode).toBe(3);
  expect(stdout).toContain('Which database do you mean?');

  await project.enbanc('answer', 'send-back', '--text', 'Postgres');
  expect((await project.enbanc('resume')).exitCode).toBe(3);
  expect(project.calls('standard')).toEqual([]);
  await project.enbanc('answer', 'send-back', '--text', 'Still Postgres');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(project.calls('actor')[2]).toMatchObject({
    iteration: 1,
    brief: expect.stringContaining('Still Postgres'),
  });
});

test('an answer that is a message passes where the config allows it', async () => {
  const project = makeProject({ config: { allow_empty_change: true }, cast: { actor: () => 'It is 42.' } });
  expect((await project.run()).exitCode).toBe(0);
});

test('a role that gives up honestly asks the operator, is not retried, and gets the answer', async () => {
  const project = makeProject({
    cast: { actor: (turn) => (turn.call === 1 ? 'BLOCKED: the tests contradict the task' : undefined) },
  });
  expect((await project.run()).exitCode).toBe(3);
  expect(project.calls()).toHaveLength(1);
  expect((await project.status()).questions).toMatchObject([
    { kind: 'blocked', text: expect.stringContaining('contradict') },
  ]);

  await project.enbanc('answer', 'reply', '--text', 'Follow the task');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(project.calls('actor')[1]).toMatchObject({
    iteration: 1,
    brief: expect.stringContaining('Follow the task'),
  });
});

test('a turn that spins past its deadline is ended and tried once more', async () => {
  const project = makeProject({
    config: { limits: { turn: '2s' } },
    cast: { actor: () => new Promise(() => setInterval(() => process.stdout.write('.'), 20)) },
  });

  expect((await project.run()).exitCode).toBe(4);
  expect(project.events('turn.failed').map(({ failure }) => failure.kind)).toEqual(['deadline', 'deadline']);
});

test('an agent that edits the config changes nothing in its own run', async () => {
  const project = makeProject({
    config: { checks: ['test ! -f work.txt'] },
    cast: { actor: (turn) => turn.write('enbanc.toml', 'checks = []') },
  });
  await project.run('--step');
  await project.enbanc('step');
  await project.enbanc('resume');
  await project.enbanc('continue');

  expect((await project.enbanc('resume', '--max-iterations', '1')).exitCode).toBe(1);
});

test('the headless demo ends in a pass after a red check and a dissent', async () => {
  const project = makeProject();
  const { exitCode, stdout } = await project.enbanc('demo');

  expect(exitCode).toBe(0);
  expect(stdout).toContain('agents are scripts');
  expect((await project.status()).gates.map(({ reason }) => reason)).toEqual([
    'checks_failed',
    'dissent_unresolved',
    null,
  ]);
});
