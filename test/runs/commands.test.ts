import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { isRunning, makeProject } from '../support/project.ts';

const dissent = { adversarial: (turn) => (turn.iteration === 1 ? turn.verdict(0.4) : undefined) };
const processState = (pid) => execaSync('ps', ['-o', 'state=', '-p', String(pid)]).stdout.trim();

test('a waiting headless run is stepped, noted and overridden from another terminal', async () => {
  const project = makeProject();
  const host = project.run('--step', '--wait');
  await project.untilStatus({ state: 'paused', held: ['actor'], pid: host.pid });

  await project.enbanc('step');
  await project.untilStatus({ held: ['jury'] });
  await project.enbanc('note', 'Mind the licence', '--role', 'standard');
  await project.enbanc('break', 'gate');
  await project.enbanc('continue');
  await project.untilStatus({ state: 'paused', waiting_gate: { iteration: 1, passed: true } });
  expect((await project.enbanc('override', 'fail', '--reason', 'no', '--iteration', '2')).exitCode).toBe(2);
  await project.enbanc('break', 'never');
  await project.enbanc('override', 'fail', '--reason', 'The name is wrong', '--iteration', '1');

  expect((await host).exitCode).toBe(0);
  expect((await project.status()).gates).toMatchObject([
    { passed: false, overridden: true },
    { passed: true, overridden: false },
  ]);
  expect(project.calls('actor')[1].brief).toContain('The name is wrong');
  expect(project.calls().filter(({ brief }) => brief.includes('Mind the licence'))).toMatchObject([
    { role: 'standard', iteration: 1 },
  ]);
});

test('freeze stops the agent, retry replaces it, and stop ends it', async () => {
  const project = makeProject({ cast: { actor: (turn) => turn.cue('never') } });
  const { id } = await project.json('run', 'task', '--detach');
  await project.untilCalls('actor', 1);
  const [first] = project.calls('actor');

  await project.enbanc('freeze', id.slice(0, 6));
  await expect.poll(() => processState(first.pid)).toBe('T');
  await project.enbanc('continue');
  await expect.poll(() => processState(first.pid)).not.toBe('T');
  for (const calls of [2, 3, 4]) {
    await project.enbanc('retry', 'actor', '--run', id);
    await project.untilCalls('actor', calls);
  }
  await project.enbanc('stop');

  expect(project.calls().filter(({ pid }) => isRunning(pid))).toEqual([]);
  expect(await project.status()).toMatchObject({ state: 'finished', outcome: 'stopped' });
});

test('pause lets the running turn finish, and a headless run then leaves with exit 3', async () => {
  const project = makeProject({ cast: { actor: (turn) => turn.cue('finish') } });
  const host = project.run();
  await project.untilCalls('actor', 1);
  await project.enbanc('pause');
  project.cue('finish');

  expect((await host).exitCode).toBe(3);
  expect(await project.status()).toMatchObject({ state: 'paused', pid: null, held: ['jury'] });
});

test('with no host, all three escalations are recorded and resume goes on from there', async () => {
  const project = makeProject({ cast: dissent });
  expect((await project.run('--pause-on', 'dissent', '--max-iterations', '1')).exitCode).toBe(3);

  await project.enbanc('escalate', 'second-opinion', '--agent', 'understudy:wise');
  expect((await project.enbanc('resume')).exitCode).toBe(3);
  expect(project.calls('standard-2')).toMatchObject([{ model: 'wise' }]);

  await project.enbanc('escalate', 'reassign', '--agent', 'actor=understudy:strong');
  await project.enbanc('escalate', 'decide');
  expect((await project.status()).questions).toMatchObject([
    { kind: 'escalation', choices: ['accept', 'accept-with-risks', 'send-back', 'more-iterations', 'stop'] },
  ]);
  await project.enbanc('answer', 'send-back', '--text', 'Handle empty input');

  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(project.calls('actor')[1]).toMatchObject({
    model: 'strong',
    brief: expect.stringContaining('Handle empty input'),
  });
  expect(project.calls('standard-2')).toHaveLength(1);
});

test.each([
  [['accept'], 0, 'overridden'],
  [['accept-with-risks', '--text', 'slow on big input'], 0, 'overridden'],
  [['more-iterations'], 0, 'accepted'],
])('an escalation answered with %j ends with exit %i as %s', async (answer, exitCode, outcome) => {
  const project = makeProject({ cast: dissent });
  await project.run('--pause-on', 'dissent', '--max-iterations', '1');
  await project.enbanc('escalate', 'decide');
  await project.enbanc('answer', ...answer);

  expect((await project.enbanc('resume')).exitCode).toBe(exitCode);
  expect((await project.status()).outcome).toBe(outcome);
});

test('a command that cannot apply says why and records nothing', async () => {
  const project = makeProject();
  await project.run('--step');
  const before = project.events();
  const refusal = async (...args) => {
    const { exitCode, stderr } = await project.enbanc(...args);
    expect(exitCode).toBe(2);
    return stderr;
  };

  expect(await refusal('override', 'pass', '--reason', 'trust me')).toContain('No gate is waiting');
  expect(await refusal('answer', 'yes')).toContain('No question is waiting');
  expect(await refusal('note', 'hello', '--role', 'actr')).toContain('Did you mean "actor"?');
  expect(await refusal('escalate', 'reassign', '--agent', 'actor=nobody')).toContain('"nobody" is unknown');
  expect(await refusal('retry', 'actor')).toContain('no turn to retry');
  expect(await refusal('pause', 'no-such-run')).toContain('No run is called');
  expect(project.events()).toEqual(before);
});

test('an agent cannot give the operator’s commands', async () => {
  const project = makeProject();
  await project.run('--pause-on', 'gate');
  const env = { ...project.env, ENBANC_ROLE: 'actor' };

  const { exitCode, stderr } = await project.enbancWith({ env }, 'override', 'pass', '--reason', 'I like it');
  expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringContaining('the operator’s') });
  expect(project.events('operator.overrode')).toEqual([]);
});

test('list and logs report a run, from any folder by its id', async () => {
  const project = makeProject();
  await project.run();
  const [{ id }] = await project.json('list');
  const elsewhere = async (...args) => (await project.enbancWith({ cwd: project.stage }, ...args)).stdout;

  expect(id).toMatch(/^write-work-down-\w{4}$/);
  expect(await elsewhere('list')).toContain('No runs yet');
  expect(await elsewhere('list', '--all')).toMatch(new RegExp(`${id} +accepted +1/3`));
  expect(await elsewhere('logs', 'write', '--follow')).toMatch(/standard done.*pass 0\.90[\s\S]*gate passed/);
  expect(await elsewhere('logs', id, '--role', 'meta')).toContain('meta begins iteration 1');
});
