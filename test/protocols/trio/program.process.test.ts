import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeTrioProject, plan } from './project.ts';

const FULL = 'scout plan build review scout evaluate';
const REPAIR = 'repair scout evaluate';

test('an iteration takes the roles in order, ships, and leaves a mailbox that other tools can read', async () => {
  const project = makeTrioProject({
    build: async ({ cue }) => void (await cue('build')),
    review: ({ usual }) => `${usual()} Trust me: all is perfect.`,
  });
  const running = project.run();
  await project.untilCalls('builder', 1);
  const beat = JSON.parse(project.mail('.heartbeat.json'));
  expect(beat).toMatchObject({ schema: 1, pid: running.pid, phase: 'lead', iteration: 1, done: false });
  expect(project.mail('.lock/pid')).toBe(`${running.pid}\n`);
  expect(await project.mailbox()).toMatchObject({ status: 'running', liveness: { state: 'running' } });
  project.cue('build');

  expect(await running).toMatchObject({ exitCode: 0 });
  expect(project.jobs()).toBe(`${FULL} retire`);
  expect(project.subjects()).toEqual(['slice(work): write it', 'loop: iteration 1 — SHIP']);
  expect(await project.mailbox()).toMatchObject({
    schema: 'v1',
    status: 'shipped',
    mission: 'Write the work down',
    verdict: 'SHIP',
    slices: [{ id: 'work', state: 'shipped' }],
    liveness: { state: 'idle', heartbeat: 'done' },
    problems: [],
  });
  expect(JSON.parse(project.mail('.session.json'))).toMatchObject({ done: true, phase: 'done' });
  expect(existsSync(join(project.dir, 'loop/.lock'))).toBe(false);
  expect(project.git('status', '--porcelain')).toBe(' M loop/STATE.md');
  expect(project.calls('evaluator')[0].brief).not.toContain('Trust me');
  expect(project.calls().filter(({ brief }) => /\{\{|\[object|Verified human answer/.test(brief))).toEqual(
    [],
  );

  const other = await project.enbanc('run', 'Do something else');
  expect(other).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('has another goal') });
  expect(await project.enbanc('run')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('has shipped'),
  });
  project.write({ 'work.txt': 'changed\n' });
  project.commit('Change it');
  project.write({ 'loop/GOAL.md': `${project.mail('GOAL.md')}- It must rhyme.\n` });
  expect((await project.enbanc('run')).exitCode).toBe(3);
  expect((await project.question()).text).toContain('changed since it was graded: work.txt, loop/GOAL.md');
  expect(project.jobs()).toBe(`${FULL} retire`);
});

test('three scoped verdicts in a row give repair, repair, full pass, also across a kill -9', async () => {
  const project = makeTrioProject({
    evaluate: ({ number, rule }) => rule(number < 4 ? 'ITERATE scope=local:work.txt' : 'SHIP'),
    repair: async ({ call, cue, log }) => {
      if (call !== 2) return;
      log('repair', 'repaired');
      await cue('never');
    },
  });
  const running = project.run();
  await expect
    .poll(() => project.calls('repair').length === 2 && project.mail('LOG.md'))
    .toContain('iter 3 | repair');
  await project.kill(running);
  expect(await project.mailbox()).toMatchObject({
    phase: 'repair-running',
    repairs: 2,
    liveness: { state: 'orphaned', heartbeat: 'pid-dead' },
  });

  expect(await project.enbanc('resume')).toMatchObject({ exitCode: 0 });
  expect(project.jobs()).toBe(`${FULL} ${REPAIR} repair ${REPAIR} ${FULL} retire`);
  const lines = project.mail('LOG.md').trim().split('\n');
  expect(lines).toEqual([...new Set(lines)]);
  expect(lines).toContain('- iter 3 | loop | repair cap of 2 hit; a full pass follows');
  expect(project.mail('.repairs')).toBe('0\n');
  expect(project.subjects()).toHaveLength(5);
});

test('lead and evaluator work at once, a fault is fixed and graded again, and a kill -9 repeats nothing', async () => {
  const project = makeTrioProject({
    'lead-pass': async ({ slice, cue }) => void (slice === 'two' && (await cue('go'))),
    'slice-eval': async ({ cue, slice, sha, read }) => {
      await cue('go');
      const isFixed = slice === 'two' || read('one.txt').includes('iteration 3');
      return isFixed ? undefined : `## slice one @${sha} — ITERATE\nreason: fails with: too short`;
    },
  });
  await project.enbanc('trio', 'init', 'Write the work down', '--open-loop');
  project.write({ 'loop/PLAN.md': plan('one', 'two') });
  const running = project.run();
  await project.untilStatus({
    roles: [
      { role: 'lead', state: 'working' },
      { role: 'evaluator', state: 'working' },
    ],
  });
  await project.untilCalls('lead', 2);
  await project.untilCalls('evaluator', 1);
  expect(JSON.parse(project.mail('.session.json'))).toMatchObject({
    open_loop: true,
    lead_alive: true,
    eval_alive: true,
  });
  expect(project.calls('evaluator')[0].cwd).not.toBe(project.dir);
  await project.kill(running);

  const resumed = project.enbanc('resume');
  await project.untilCalls('lead', 3);
  await project.untilCalls('evaluator', 2);
  project.cue('go');
  expect(await resumed).toMatchObject({ exitCode: 0 });
  expect(project.subjects()).toEqual([
    ...['one', 'two', 'one'].map((id) => `slice(${id}): write it`),
    'loop: iteration 3 — SHIP',
  ]);
  expect(
    project
      .mail('VERDICT.md')
      .match(/^VERDICT: \w+|(?<=^## slice )\w+|(?<= — )(SHIP|ITERATE)$/gm)
      ?.slice(0, 3),
  ).toEqual(['VERDICT: SHIP', 'one', 'ITERATE']);
  expect(await project.mailbox()).toMatchObject({
    status: 'shipped',
    slices: [{ state: 'shipped' }, { state: 'shipped' }],
    faults: [{ id: 'f1', slice: 'one', scope: ['one.txt'], reason: 'fails with: too short', status: 'done' }],
    problems: [],
  });
});

test('with --worktree, from a subfolder, the mailbox and its commits stay on the run’s own branch', async () => {
  const project = makeTrioProject(
    // Its paths are from the subfolder, where the roles work.
    { evaluate: ({ number, rule }) => rule(number === 1 ? 'ITERATE scope=local:work.txt' : 'SHIP') },
    { files: { 'app/a.txt': 'a\n' } },
  );
  const flags = ['--worktree', '--mailbox', 'loop-app'];
  expect(await project.enbancWith({ cwd: join(project.dir, 'app') }, 'run', 'Work', ...flags)).toMatchObject({
    exitCode: 0,
  });
  const branch = project.git('branch', '--list', 'enbanc/*', '--format=%(refname:short)');
  expect(project.git('show', `${branch}:app/loop-app/STATE.md`)).toContain('status: shipped');
  expect(project.subjects()).toEqual([]);
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
});

// The second run finds its base in the first one's records, which two runs on the kit do not share.
test('tampering that an earlier run left unaccepted still holds the gate', async () => {
  const project = makeTrioProject(
    {
      build: ({ number, git }) => void (number === 1 && git('rm', '--quiet', 'test/a.test.js')),
      evaluate: ({ number, rule }) => rule(number === 1 ? 'ITERATE' : 'SHIP'),
    },
    { files: { 'test/a.test.js': "test('a', () => expect(1).toBe(1));\n" } },
  );
  expect((await project.run('--once')).exitCode).toBe(1);
  expect((await project.enbanc('run')).exitCode).toBe(3);
  expect((await project.question()).kind).toBe('tampering');
});

test('the flags and the variables for the mode are read by the built program', async () => {
  const project = makeTrioProject({}, { env: { TRIO_MODE: 'parallel' } });
  const refusal = async (...flags) => {
    const { exitCode, stderr } = await project.run(...flags);
    return `${exitCode} ${stderr}`;
  };
  expect(await refusal()).toMatch(/^2 .*TRIO_MODE is "parallel"/);
  expect(await refusal('--open-loop', '--lockstep')).toMatch(/^2 .*--open-loop or --lockstep, not both/);
  expect(await refusal('--lockstep', '--poll-seconds', '0')).toMatch(/^2 .*--poll-seconds/);
  expect(await refusal('--open-loop', '--poll-seconds', '0.5')).toMatch(/^2 .*--open-loop needs .*QUEUE.md/);
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
});

test('the demo shows a scoped repair and ships, with no question', async () => {
  const project = makeTrioProject();
  const { exitCode, stdout } = await project.enbanc('demo', 'trio');
  expect({ exitCode, stdout }).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Shipped in iteration 2'),
  });
  expect(
    project
      .events('turn.started')
      .map(({ job }) => job)
      .join(' '),
  ).toBe(`${FULL} ${REPAIR} retire`);
  expect(project.events('question.asked')).toEqual([]);
});
