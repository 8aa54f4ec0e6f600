import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { makeServedProject } from './project.ts';

const REQUEST = 'docs/review-request-2030-01-01a.md';
const REVIEW = 'docs/review-2030-01-01a.md';

function startClient({ dir, env, home, stage, port }, role) {
  const client = execa('sh', [join(import.meta.dirname, 'clients', `${role}.sh`)], {
    cwd: dir,
    env: { ...env, PATH: `${home}/bin:${env.PATH}`, STAGE: stage, URL: `http://127.0.0.1:${port}` },
    extendEnv: false,
    reject: false,
  });
  onTestFinished(() => void client.kill());
  return client;
}

/** Both roles are registered, and the first request has been made. */
async function requested(options?) {
  const project = await makeServedProject(['worker', 'reviewer'], {}, options);
  await project.run('--detach');
  await project.untilServed();
  await project.post('/register', { role: 'worker', session_id: 'w' });
  await project.post('/register', { role: 'reviewer', session_id: 'r' });
  project.write({ 'work.txt': 'first\n', [REQUEST]: 'Please.\n', [REVIEW]: 'Fine.\n' });
  expect(await project.done('w', 'request', { artifact: REQUEST })).toEqual({
    status: 200,
    body: { state: 'awaiting_review' },
  });
  return project;
}

test('two curl scripts complete two cycles, one with a must-fix, and lose nothing to kill -9', async () => {
  const project = await makeServedProject(['worker', 'reviewer']);
  await project.run('--detach');
  const worker = startClient(project, 'worker');
  const reviewer = startClient(project, 'reviewer');

  await project.untilServed();
  // Not the state alone, which moves before the reviewer has the answer to its report.
  await expect.poll(() => existsSync(join(project.stage, 'told-result'))).toBe(true);
  await project.post('/note', { session_id: 'worker-1', message: 'out to lunch' });
  const before = await project.state();
  expect(before).toEqual({
    state: 'verifying',
    cycle: 1,
    worker: 'worker-1',
    reviewer: 'reviewer-1',
    last_request: REQUEST,
    snapshot_sha: project.git('rev-parse', 'HEAD'),
    last_message: 'worker-1: out to lunch',
    escalations: [],
  });
  await project.killHost();
  await project.enbanc('resume', '--detach');
  await project.untilServed();
  expect(await project.state()).toEqual(before);
  project.cue('result');

  await project.untilQuestion('human-gate');
  await project.killHost();
  await project.enbanc('resume', '--detach');
  await project.untilServed();
  expect(await project.state()).toMatchObject({ state: 'awaiting_human', snapshot_sha: null });
  expect((await project.next('worker-1', 0)).status).toBe(204);
  expect((await project.post('/gate')).status).toBe(401);
  expect(await project.asOperator('/gate')).toEqual({ status: 200, body: { state: 'implementing' } });
  expect((await project.asOperator('/gate')).status).toBe(409);

  expect((await worker).stdout.split('\n')).toEqual([
    ...['register 200', 'register 409', 'next 204', 'gate 401'],
    ...['verify 403', 'fix 409', 'request 422', 'request 422', 'request 200'],
    ...['told fix: review a', 'fix 200', 'told request: ', 'request 200'],
    ...['told implement: close b', 'request 200'],
  ]);
  const review = (letter) => [
    ...[`told verify: request ${letter}`, 'snapshot 200', 'close 409', 'verify 200'],
    ...['told result: ', 'result 422', 'result 200'],
  ];
  expect((await reviewer).stdout.split('\n')).toEqual([
    'register 200',
    ...[...review('a'), ...review('b'), 'told close: review b', 'close 200'],
    ...[...review('c'), 'told close: review c', 'close 200'],
  ]);

  await project.untilQuestion('human-gate');
  expect(await project.state()).toMatchObject({ state: 'awaiting_human', cycle: 2 });
  await project.enbanc('answer', 'finish');
  await project.untilStatus({ outcome: 'accepted' });
  // Amending left the first of two snapshots behind.
  expect(project.subjects()).toEqual([
    ...['Start', 'Work up to b', 'Next task after b'],
    ...['Work up to c', 'Next task after c'],
  ]);
  expect(project.git('log', '-1', '--format=%an', 'HEAD~3')).toBe('Reviewer');
  expect(project.git('show', 'HEAD~3:work.txt')).toBe('fixed');
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.events('turn.finished')).toHaveLength(12);
});

test('a client that is ahead of the engine meets the same answers, and a red check is a must-fix', async () => {
  const check =
    'test ! -e work.txt || { until [ -e "$HOME/cue-check" ]; do sleep 0.05; done; grep -q good work.txt; }';
  const project = await requested({ config: { checks: [check] } });

  expect((await project.done('w', 'request', { artifact: REQUEST })).status).toBe(403);
  expect((await project.done('r', 'close')).status).toBe(409);
  expect((await project.next('r', 0)).status).toBe(204);
  await project.enbanc('pause');
  const early = [project.done('r', 'verify'), project.done('r', 'verify')];
  project.cue('check');
  await expect.poll(() => project.events('step.held')).toHaveLength(1);
  expect(await project.state()).toMatchObject({ state: 'awaiting_review' });
  await project.enbanc('continue');
  expect((await Promise.all(early)).map(({ status }) => status).sort()).toEqual([200, 409]);

  const findings = [{ text: 'It is broken', class: 'Must fix' }];
  const pass = { artifact: REVIEW, must_fix: false, message: 'Looks fine' };
  expect(await project.done('r', 'result', { ...pass, findings })).toMatchObject({
    status: 422,
    body: { error: expect.stringContaining('must_fix is false, yet a finding is a must-fix') },
  });
  expect((await project.done('r', 'result', pass)).body).toEqual({ state: 'fixing' });
  expect((await project.done('r', 'close')).status).toBe(403);
  expect((await project.next('w')).body).toEqual({
    action: 'fix',
    note: expect.stringContaining('is red (exit 1)'),
    message: 'Looks fine',
  });

  project.write({ 'work.txt': 'good\n' });
  expect((await project.done('w', 'request', { artifact: REQUEST })).body).toEqual({
    state: 'awaiting_review',
  });
  await project.done('r', 'verify');
  expect((await project.done('r', 'result', pass)).body).toEqual({ state: 'closing' });
  expect((await project.done('r', 'close', { message: 'From close' })).body).toEqual({
    state: 'awaiting_human',
  });
  await project.asOperator('/gate', { message: 'From the human' });
  expect((await project.next('w', 0)).body).toMatchObject({ action: 'implement', message: 'From the human' });
  // This reviewer committed nothing.
  expect(project.subjects()).toEqual(['Start', 'Write the work down']);
  expect(project.git('show', 'HEAD:work.txt')).toBe('good');
});

test('a rollback saves the files and is told once, and a reset keeps only the registrations', async () => {
  const project = await requested({ triad: { open_operator_routes: true } });
  expect((await project.next('r', 0)).body.action).toBe('verify');
  expect((await project.post('/rollback')).status).toBe(409);
  project.commit('wip: review snapshot 2030-01-01a');
  const sha = project.git('rev-parse', 'HEAD');
  await project.post('/snapshot', { sha });
  project.write({ 'work.txt': 'damaged\n' });

  const reset = async (session_id) =>
    (await project.post('/exec', { session_id, argv: ['git', 'reset', '--hard', sha] })).body.verdict;
  expect(await reset('r')).toBe('deny');
  expect((await project.post('/rollback')).status).toBe(200);
  const [saved] = project.snapshots('before-rollback');
  expect(project.inSnapshot(saved, 'work.txt')).toBe('damaged');
  expect((await project.next('r', 0)).body).toMatchObject({ action: 'rollback', sha });
  expect([await reset('w'), await reset('r'), await reset('r')]).toEqual(['deny', 'allow', 'deny']);
  project.git('reset', '--hard', sha);
  expect((await project.next('r', 0)).body.action).toBe('verify');
  expect((await project.done('r', 'verify')).body).toEqual({ state: 'verifying' });

  const escalate = async () => {
    const verdict = project.post('/exec', { session_id: 'r', argv: ['make', 'all'] });
    await expect
      .poll(project.state)
      .toMatchObject({ escalations: [{ session_id: 'r', argv: ['make', 'all'] }] });
    return {
      id: (await project.state()).escalations[0].id,
      verdict: verdict.then(({ body }) => body.verdict),
    };
  };
  const allowed = await escalate();
  expect((await project.post('/answer', { id: 99, allow: true })).status).toBe(404);
  await project.post('/answer', { id: allowed.id, allow: true });
  expect(await allowed.verdict).toBe('allow');
  const withdrawn = await escalate();
  expect((await project.post('/cancel', { session_id: 'w', id: withdrawn.id })).status).toBe(404);
  expect((await project.post('/cancel', { session_id: 'r' })).body).toEqual({ cancelled: [withdrawn.id] });
  expect(await withdrawn.verdict).toBe('deny');

  const cutOff = await escalate();
  await project.enbanc('triad', 'note', '--session', 'r', 'nearly', 'there');
  expect((await project.state()).last_message).toBe('r: nearly there');
  expect((await project.post('/reset')).status).toBe(200);
  expect(await cutOff.verdict).toBe('deny');
  expect(await project.state()).toEqual({
    ...{ state: 'implementing', cycle: 1, worker: 'w', reviewer: 'r' },
    ...{ last_request: null, snapshot_sha: null, last_message: null, escalations: [] },
  });
  expect([(await project.next('w', 0.2)).status, (await project.next('r', 0)).status]).toEqual([204, 204]);
  expect((await project.done('w', 'request', { artifact: REQUEST })).status).toBe(200);
  expect((await project.next('r')).body.action).toBe('verify');
});
