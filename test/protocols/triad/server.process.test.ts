import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeServedProject } from './project.ts';

const REQUEST = 'docs/review-request-2030-01-01a.md';

test('bad requests and a hundred abandoned polls get clear answers, and the run goes on to its gate', async () => {
  const project = await makeServedProject(['worker'], {
    result: (turn) => ({ must_fix: turn.iteration === 1, message: 'From the pane' }),
  });
  // A worker that is a client has its first task already.
  const run = project.enbanc('run', '--headless');
  await project.untilServed();
  await project.post('/register', { role: ' Worker ', session_id: 'w' });
  project.write({ 'work.txt': 'first\n', [REQUEST]: 'Please.\n', 'docs/empty.md': '' });
  symlinkSync(join(project.stage, 'cast.mjs'), join(project.dir, 'docs/link.md'));

  const request = (artifact) => ({ body: { session_id: 'w', action: 'request', artifact } });
  const large = JSON.stringify({ session_id: 'w', message: 'x'.repeat(1_100_000) });
  const before = await project.state();
  for (const [method, path, options, status, words] of [
    ['POST', '/done', { body: '{"session_id": ' }, 400, 'not JSON'],
    ['POST', '/done', { body: '[]', headers: { 'transfer-encoding': 'chunked' } }, 400, 'a JSON object'],
    ['POST', '/done', { body: '[]' }, 400, 'must be a JSON object'],
    ['POST', '/done', {}, 400, 'session_id: missing'],
    ['POST', '/done', { body: { session_id: 'w', action: 'reqest' } }, 400, 'request'],
    ['POST', '/done', { body: { session_id: 'x', action: 'request' } }, 403, 'not registered'],
    ['POST', '/done', request('docs/empty.md'), 422, 'is empty'],
    ['POST', '/done', request('docs'), 422, 'not a file'],
    ['POST', '/done', request('docs/link.md'), 422, 'outside the project'],
    ['POST', '/done', request('../elsewhere.md'), 422, 'outside the project'],
    ['POST', '/register', { body: { role: 'boss', session_id: 'b' } }, 400, 'role'],
    ['POST', '/register', { body: { role: 'worker', session_id: 'other' } }, 409, 'w is the worker'],
    ['POST', '/register', { body: { role: 'reviewer', session_id: 'r' } }, 409, 'in a pane'],
    ['POST', '/snapshot', { body: { sha: 'HEAD~1' } }, 400, 'no commit id'],
    ['POST', '/exec', { body: { argv: 'ls -l' } }, 400, 'a list'],
    ['POST', '/note', { body: large }, 413, '1 MB'],
    ['POST', '/note', { body: large, headers: { 'transfer-encoding': 'chunked' } }, 413, '1 MB'],
    ['POST', '/reset', { headers: { authorization: 'Bearer wrong' } }, 401, 'token'],
    ['GET', '/next?session_id=x', {}, 403, 'not registered'],
    ['GET', '/next?session_id=w&wait=soon', {}, 400, 'seconds'],
    ['GET', '/state', { headers: { origin: 'http://localhost' } }, 403, 'Origin'],
    ['GET', '/state', { headers: { host: 'example.test' } }, 403, 'Host'],
    ['GET', '/nothing', {}, 404, 'GET /nothing'],
  ]) {
    const expected = { status, body: { error: expect.stringContaining(words) } };
    expect(await project.call(method, path, options), `${path}: ${words}`).toEqual(expected);
  }
  expect(await project.state()).toEqual(before);
  project.write({ 'docs/link.md': null });

  const abandon = new AbortController();
  const polls = Array.from({ length: 100 }, () => {
    return new Promise((onSent) => {
      const signal = AbortSignal.any([abandon.signal]);
      project.call('GET', '/next?session_id=w&wait=600', { signal, onSent }).catch(() => {});
    });
  });
  await Promise.all(polls);
  await project.state();
  abandon.abort();

  await project.enbanc('note', 'Mind the tabs');
  await project.done('w', 'request', { artifact: REQUEST, message: 'From the client' });
  const fix = (await project.next('w')).body;
  expect(fix).toEqual({
    action: 'fix',
    note: expect.stringContaining('Mind the tabs'),
    message: 'From the pane',
  });
  expect((await project.next('w', 0)).body).toEqual(fix);
  expect(project.briefs('verify')[0]).toContain('From the client');
  await project.done('w', 'request', { artifact: REQUEST });

  // Headless, the host leaves at the human gate, and ends the polls that it holds.
  expect((await project.next('w', 600)).status).toBe(204);
  expect(await run).toMatchObject({ exitCode: 3, stderr: '' });
  expect((await project.status()).questions).toMatchObject([{ kind: 'human-gate' }]);
});

test('a busy port is a question, and the run goes on once it is free', async () => {
  const project = await makeServedProject(['reviewer']);
  const squatter = createServer().listen(project.port, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');

  const { exitCode, stdout } = await project.run();
  expect(exitCode).toBe(4);
  expect(stdout).toContain(`Port ${project.port} is in use`);
  expect(stdout).toContain('another `port` under [triad]');

  await once(squatter.close(), 'close');
  await project.enbanc('resume', '--detach');
  await project.untilServed();
  await project.post('/register', { role: 'reviewer', session_id: 'r' });
  expect((await project.next('r')).body).toMatchObject({ action: 'verify', message: 'Please review.' });
});

test('on a dirty checkout a client is registered only once the operator has let the run begin', async () => {
  const project = await makeServedProject(['worker']);
  project.write({ 'mine.txt': 'uncommitted\n' });
  await project.run('--detach');
  await project.untilServed();
  const registered = project.post('/register', { role: 'worker', session_id: 'w' });
  await project.untilQuestion('dirty-checkout');
  expect((await project.state()).worker).toBeNull();
  await project.enbanc('answer', 'go-on');
  expect((await registered).status).toBe(200);
  expect(project.events('base.taken')).toHaveLength(1);
});

test('a role can be handed to a client in the middle of a run, and only then is the port opened', async () => {
  const project = await makeServedProject([], { request: (turn) => turn.cue('go') });
  await project.run('--detach');
  await project.untilCalls('worker', 1);
  await expect(project.state()).rejects.toThrow('ECONNREFUSED');

  await project.enbanc('escalate', 'reassign', '--agent', 'reviewer=external');
  project.cue('go');
  await project.untilServed();
  await project.post('/register', { role: 'reviewer', session_id: 'r' });
  expect((await project.next('r')).body.action).toBe('verify');
});
