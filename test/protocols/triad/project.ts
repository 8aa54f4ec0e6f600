import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isRunning, makeProject } from '../../support/project.ts';

/** What each job does unless the test says otherwise. These also run in an agent's process, so they use only `turn`. */
export const USUAL = {
  request: (turn) => {
    turn.write('src/work.txt', `iteration ${turn.iteration}\n`);
    return { message: 'Please review.' };
  },
  fix: (turn) => {
    turn.write('src/work.txt', `fixed in iteration ${turn.iteration}\n`);
    return {};
  },
  verify: () => ({}),
  result: () => ({ must_fix: false }),
  close: (turn) => ({ commit_message: `Work of iteration ${turn.iteration}`, message: 'Carry on.' }),
};

/** A part may add to its job's usual reply, or return text in place of it. The turn's document is written for it. */
export function makeTriadProject(parts = {}, { triad = {}, config = {}, ...options } = {}) {
  const cast = Object.fromEntries(
    Object.entries(USUAL).map(([job, usual]) => [
      job,
      `async (turn) => {
        const artifact = process.env.TRIAD_ARTIFACT || undefined;
        if (artifact) turn.write(artifact, 'The ${job} document.\\n');
        const usual = (${usual})(turn);
        const own = await (${parts[job] ?? '() => {}'})(turn);
        return typeof own === 'string' ? own : { artifact, ...usual, ...own };
      }`,
    ]),
  );
  const project = makeProject({ ...options, cast, config: { protocol: 'triad', triad, ...config } });
  return {
    ...project,
    jobs: () => project.calls().map(({ job }) => job),
    briefs: (job) => project.calls().flatMap((call) => (call.job === job ? call.brief : [])),
    subjects: () => project.git('log', '--reverse', '--format=%s').split('\n'),
    untilQuestion: (kind) => project.untilStatus({ questions: [{ kind }] }),
    async killHost() {
      const { pid } = await project.status();
      process.kill(pid, 'SIGKILL');
      await expect.poll(() => isRunning(pid)).toBe(false);
    },
  };
}

/** A project whose `external` roles are played through its server, on a free port. */
export async function makeServedProject(external, parts = {}, { triad = {}, config = {}, ...options } = {}) {
  const port = await freePort();
  const roles = Object.fromEntries(external.map((role) => [role, { agent: 'external' }]));
  const project = makeTriadProject(parts, {
    ...options,
    triad: { port, ...triad },
    config: { roles, ...config },
  });
  const call = (method, path, options = {}) => send(port, method, path, options);
  const state = async () => (await call('GET', '/state')).body;
  return {
    ...project,
    port,
    call,
    state,
    post: (path, body = {}) => call('POST', path, { body }),
    next: (session_id, wait = 60) => call('GET', `/next?session_id=${session_id}&wait=${wait}`),
    done: (session_id, action, more = {}) => call('POST', '/done', { body: { session_id, action, ...more } }),
    untilServed: () =>
      expect.poll(() => call('GET', '/state').catch(() => null)).toMatchObject({ status: 200 }),
    async asOperator(path, body?) {
      const token = readFileSync(join((await project.status()).records, 'triad-token'), 'utf8').trim();
      return call('POST', path, { body, headers: { authorization: `Bearer ${token}` } });
    },
  };
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A body that is a string is sent as it is. */
async function send(port, method, path, { body, headers, signal, onSent }) {
  const outgoing = request({ host: '127.0.0.1', port, method, path, headers, signal, agent: false });
  outgoing.end(typeof body === 'object' ? JSON.stringify(body) : body, onSent);
  const [response] = await once(outgoing, 'response');
  // A server that refuses a body may hang up before all of it is sent.
  outgoing.on('error', () => {});
  const text = (await response.toArray()).join('');
  return { status: response.statusCode, body: text === '' ? null : JSON.parse(text) };
}
