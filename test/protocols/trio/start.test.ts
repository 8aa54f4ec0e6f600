import { UsageError } from 'enbanc';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { makeOpenLoop, makeTrio } from './kit.ts';
import { foreignMailbox, plan } from './project.ts';

const LOCAL = { 'VERDICT.md': '\ufeffverdict: iterate scope=local:work.txt\r\n' };

function takenOver(state, more = {}) {
  const project = makeTrio();
  project.write({ 'work.txt': 'begun\n' });
  project.commit('slice(work): begin');
  project.write(foreignMailbox(state, more));
  return project;
}

test.each([
  ['iteration: 3\nstatus: running\nphase: lead-done', {}, 'evaluate retire', 3],
  [
    'iteration: 3\nstatus: running\nphase: lead-running',
    {},
    'scout plan build review scout evaluate retire',
    3,
  ],
  ['iteration: 3\nstatus: iterate', { ...LOCAL, '.repairs': '1\n' }, 'repair scout evaluate retire', 4],
])('a mailbox at %j goes on from there', async (state, more, jobs, iteration) => {
  const project = takenOver(state, more);
  expect(await project.run({ task: '' })).toBe(0);
  expect(project.jobs()).toBe(jobs);
  expect(project.subjects().at(-1)).toBe(`loop: iteration ${iteration} — SHIP`);
  expect(project.mail('STATE.md')).toContain('last_run: 2026-09-17');
});

test.each([
  ['shipped', 'retirement'],
  ['needs_retirement', 'retirement'],
  ['needs_human', 'human-check'],
  ['blocked', 'blocked'],
  ['error', 'blocked'],
])('a mailbox that only says %s starts no agent, and waits for a person', async (status, kind) => {
  const project = takenOver(`iteration: 1\nstatus: ${status}`, { 'VERDICT.md': 'VERDICT: SHIP\n' });
  expect(await project.run()).toBe(3);
  expect(project.question().kind).toBe(kind);
  expect(project.calls()).toEqual([]);
});

test.each([
  ['a malformed verdict', { 'VERDICT.md': 'VERDICT: MAYBE\n' }, {}, 'VERDICT.md, line 1'],
  ['a malformed plan', { 'PLAN.md': plan('Bad_Id') }, {}, 'PLAN.md, line 5'],
  ['another mission', { 'GOAL.md': '# Goal\nWrite the work down twice.\n' }, {}, 'has the mission'],
  ['a live driver', { '.lock/pid': `${process.ppid}\n` }, {}, `in use by process ${process.ppid}`],
  ['--open-loop with no queue', {}, { 'open-loop': true }, 'QUEUE.md'],
  ['a folder of product files', { '../src/a.js': '' }, { mailbox: 'src' }, 'is no mailbox'],
  ['a wildcard, which would hide product files', {}, { mailbox: 's*/*' }, 'has a * or ?'],
  ['a folder outside the repository', {}, { mailbox: '../loop' }, 'must be a folder inside'],
])('%s is refused, and nothing is written', async (_, more, flags, message) => {
  const project = makeTrio({}, { files: foreignMailbox('iteration: 1\nstatus: running', more) });
  const refusal = await project.start({ task: '', flags }).catch((error) => error);
  expect(refusal).toBeInstanceOf(UsageError);
  expect(refusal.message).toContain(message);
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
});

test('a run that found its mailbox out of iterations takes one more when it is resumed', async () => {
  const project = makeTrio({}, { files: foreignMailbox('iteration: 10\nstatus: running') });
  expect(await project.run()).toBe(1);
  expect(project.calls()).toEqual([]);
  expect(await project.resume({ maxIterations: 1 })).toBe(0);
});

describe('a mailbox that has shipped', () => {
  async function shipped() {
    const project = makeTrio();
    expect(await project.run()).toBe(0);
    project.commit('Keep the last state');
    return project;
  }

  test('passes a gate of the new run, with no turn', async () => {
    const project = await shipped();
    const jobs = project.jobs();
    expect(await project.run({ task: '', checks: ['test -s work.txt'] })).toBe(0);
    expect(project.status()).toMatchObject({ outcome: 'accepted', gates: [{ passed: true }] });
    expect(project.reports()).toContain('has shipped');
    expect(project.jobs()).toBe(jobs);
  });

  test('gets a full pass when the operator fails that gate', async () => {
    const project = await shipped();
    expect(await project.run({ task: '', pauseOnGate: true })).toBe(3);
    await project.command({ name: 'override', passed: false, reason: 'too terse' });
    await project.release();
    expect(await project.resume()).toBe(0);
    expect(project.calls('lead').at(-2).brief).toContain('the operator failed the gate (too terse)');
    expect(project.subjects().at(-1)).toBe('loop: iteration 2 — SHIP');
  });

  test('is not accepted with files that changed while that gate waited', async () => {
    const project = await shipped();
    await project.run({ task: '', pauseOnGate: true });
    project.write({ 'work.txt': 'changed by hand\n' });
    await project.release();
    await project.resume();
    expect(project.status().gates[0]).toMatchObject({
      passed: false,
      explanation: expect.stringContaining('changed since it was graded: work.txt'),
    });
  });
});

describe('TRIO_MODE and POLL_SECONDS', () => {
  afterEach(() => vi.unstubAllEnvs());

  async function settingsWith(env, flags = {}, table = '') {
    const project = makeOpenLoop({}, 'one');
    project.write({ 'enbanc.toml': `[trio]\n${table}\n` });
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    return (await project.start({ flags })).events()[0].plan.settings;
  }

  test.each([
    [{ TRIO_MODE: '', POLL_SECONDS: ' ' }, {}, '', 'open-loop', 30],
    [{}, {}, 'lockstep = true\npoll_seconds = 9', 'lockstep', 9],
    [{ TRIO_MODE: 'Lockstep', POLL_SECONDS: '0.5' }, {}, '', 'lockstep', 0.5],
    [{ TRIO_MODE: 'open-loop', POLL_SECONDS: '5' }, {}, 'lockstep = true\npoll_seconds = 9', 'open-loop', 5],
    [
      { TRIO_MODE: 'lockstep', POLL_SECONDS: '5' },
      { 'open-loop': true, 'poll-seconds': 7 },
      '',
      'open-loop',
      7,
    ],
    [{ TRIO_MODE: 'open-loop' }, { lockstep: true }, 'open_loop = true', 'lockstep', 30],
  ])(
    '%j with the flags %j and the table %j gives %s, polled every %d s',
    async (env, flags, table, mode, pollSeconds) => {
      expect(await settingsWith(env, flags, table)).toMatchObject({ mode, pollSeconds });
    },
  );

  test.each([
    [{ TRIO_MODE: 'parallel' }, '', 'TRIO_MODE is "parallel". Set it to open-loop or lockstep'],
    [{ POLL_SECONDS: 'soon' }, '', 'POLL_SECONDS is "soon". Set it to a number above 0 and up to 3600'],
    [{ POLL_SECONDS: '0' }, '', 'POLL_SECONDS is "0"'],
    [{ POLL_SECONDS: '3601' }, '', 'POLL_SECONDS is "3601"'],
    [{}, 'open_loop = true\nlockstep = true', 'sets both trio.open_loop and trio.lockstep'],
  ])('%j with the table %j is refused', async (env, table, message) => {
    await expect(settingsWith(env, {}, table)).rejects.toThrow(message);
  });

  test('an open loop with no queue is refused by the variable’s name', async () => {
    vi.stubEnv('TRIO_MODE', 'open-loop');
    await expect(makeTrio().start()).rejects.toThrow(/^TRIO_MODE=open-loop needs .*QUEUE.md/);
  });
});

test('an amendment after a SHIP begins another iteration, and is not taken for done', async () => {
  const project = makeTrio();
  await project.run({ maxIterations: 1 });
  await project.command({ name: 'amend', text: 'Write it down again', caps: {}, agents: {} });

  expect(await project.resume()).toBe(0);
  expect(project.calls('lead').at(-1).brief).toContain('Write it down again');
  expect(project.subjects().at(-1)).toBe('loop: iteration 2 — SHIP');
});
