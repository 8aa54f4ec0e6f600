import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeTrioProject } from './project.ts';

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

test('a repair that finds the fault is not local hands over to a full pass, as scope=design does', async () => {
  const project = makeTrioProject({
    evaluate: ({ number, rule }) =>
      rule(number === 1 ? 'ITERATE scope=local:work.txt' : 'ITERATE scope=design'),
    repair: ({ log }) => {
      log('lead', 'repair: scope mismatch — the interface is wrong');
      return 'Changed nothing.';
    },
  });
  expect((await project.run('--max-iterations', '4')).exitCode).toBe(1);
  expect(project.jobs()).toBe(`${FULL} repair ${FULL} ${FULL}`);
  expect(await project.mailbox()).toMatchObject({
    status: 'running',
    iteration: 4,
    max_iterations: 4,
    repairs: 0,
  });
  expect(project.calls('lead').at(-2).brief).toContain('VERDICT: ITERATE scope=design');

  expect(await project.enbanc('run')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('No iterations left'),
  });
});

test('a slice without its commit ends the run after one retry, and an older commit of that name does not help', async () => {
  const project = makeTrioProject({
    build: ({ write }) => {
      write('work.txt', 'never committed\n');
      return 'Built.';
    },
  });
  project.git('commit', '--allow-empty', '--message', 'slice(work): from a loop of last year');

  expect((await project.run()).exitCode).toBe(1);
  expect(project.jobs()).toBe('scout plan build review scout review');
  expect(project.calls('lead').at(-1).brief).toContain('slice work has no commit');
  expect(project.mail('LOG.md')).toContain(
    '- iter 1 | loop | gate breach after lead: slice work has no commit',
  );
  expect((await project.mailbox()).status).toBe('error');
});

test('the retry mends a missing log line, and the supervisor makes the commits that roles ask for', async () => {
  const project = makeTrioProject({
    plan: ({ plan }) => plan('one', 'two') ?? 'Planned.',
    build: ({ write, slice }) => {
      write(`${slice}.txt`, 'built\n');
      return `Built it.\nCOMMIT: slice(${slice}): write it`;
    },
    review: ({ put, call }) => (call === 2 ? (put('REPORT.md', '# Report\n') ?? 'No line.') : undefined),
    retire: () => 'COMMIT: loop: iteration 1 — SHIP',
  });
  project.write({ 'mine.txt': 'the user’s own\n' });
  expect((await project.run()).exitCode).toBe(3);
  await project.enbanc('answer', 'go-on');

  expect(await project.enbanc('resume')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('stay uncommitted: mine.txt'),
  });
  expect(project.jobs()).toBe('scout plan build build review scout review evaluate retire');
  expect(project.subjects()).toEqual([
    'slice(one): write it',
    'slice(two): write it',
    'loop: iteration 1 — SHIP',
  ]);
  expect(project.git('status', '--porcelain')).toBe(' M loop/STATE.md\n?? mine.txt');
  expect(project.mail('LOG.md')).toContain('- iter 1 | builder | two: Built it.');
});

test('a malformed plan is sent back once with its line, and nothing is built on it', async () => {
  const project = makeTrioProject({
    plan: ({ usual, put, get }) =>
      usual() && (put('PLAN.md', get('PLAN.md').replace('writes', 'wrties')) ?? 'Planned.'),
  });
  expect((await project.run()).exitCode).toBe(1);
  expect(project.jobs()).toBe('scout plan plan');
  expect(project.calls('lead')[1].brief).toContain(
    'PLAN.md, line 6: unknown key "wrties". Did you mean "writes"?',
  );
  expect((await project.mailbox()).status).toBe('error');
});

test('the builders of a wave work at once in worktrees, and one that conflicts builds again on top', async () => {
  const project = makeTrioProject(
    {
      plan: ({ plan }) => plan('one', 'two', 'three') ?? 'Planned.',
      build: async ({ cue, slice, write, git, brief }) => {
        await cue('all');
        if (slice === 'two') {
          write('two.txt', 'built\n');
          write('loop/LOG.md', '- iter 1 | builder | logged in the worktree\n');
          return 'COMMIT: slice(two): ask for it';
        }
        write('README.md', `# Sample, by ${slice}${brief.includes('Other builders') ? '' : ' again'}\n`);
        git('add', 'README.md');
      },
    },
    { config: { trio: { parallel: 3 } } },
  );
  const running = project.run();
  await project.untilCalls('builder', 3);
  expect(new Set([project.dir, ...project.calls('builder').map(({ cwd }) => cwd)]).size).toBe(4);
  project.cue('all');

  expect(await running).toMatchObject({ exitCode: 0 });
  expect(project.subjects().slice(0, 3)).toEqual([
    'slice(one): write it',
    'slice(two): ask for it',
    'slice(three): write it',
  ]);
  expect(project.read('README.md')).toBe('# Sample, by three again\n');
  expect(project.mail('LOG.md')).toContain('builder | logged in the worktree');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect((await project.json('trio', 'drift')).mailboxes[0].pairwise_hazards).toEqual([
    { iteration: 1, slice_a: 'one', slice_b: 'three', overlap: ['README.md'] },
  ]);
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
