import { expect, test } from 'vitest';
import { makeSprint, task } from './project.ts';

test('a builder is halted at risk 25 and not at 20, and its work is kept for the lead', async () => {
  const project = makeSprint(
    [task('T1', { files: ['stray-free'] }), task('T2', { files: ['T2.txt', 'new/a'] })],
    {
      plan: ({ iteration, tasks }) => (iteration === 2 ? { tasks: [tasks[1]] } : {}),
      async build({ task, iteration, sh, cue, stage }) {
        if (task === 'T1' || iteration === 2) return;
        // Both files appear at once, so no look can come between them.
        sh(`mkdir ${stage}/new && echo lost | tee ${stage}/new/a > ${stage}/new/b && mv ${stage}/new new`);
        await cue('never');
      },
    },
  );
  expect((await project.run()).exitCode).toBe(0);

  expect(project.gates()).toEqual(['leases_open', null]);
  expect(project.read('ops/leases.toml')).toMatch(/task_id = "T1".*?risk = 20/s);
  expect(project.events('turn.failed')).toMatchObject([{ role: 'builder-T2', failure: { kind: 'halted' } }]);
  const ref = project.kept('T2-1-1')[0].slice(0, 12);
  expect(project.inSnapshot(ref, 'new/b')).toBe('lost');
  expect(project.jobs('plan')[1].brief).toContain(ref);
  expect(project.warnings()).toMatch(new RegExp(`halted: risk 25 > 20.*${ref}`));
  expect(project.gained()).toHaveLength(2);
  expect(project.has('new')).toBe(false);
});

test('running out of iterations is rejected, whatever sentinel a builder has made', async () => {
  const project = makeSprint([task('T1', { files: ['T1.txt', 'ops'] }), task('T2'), task('T3')], {
    build({ task, write, root, sh }) {
      if (task === 'T2') return void sh('unlink .git');
      if (task === 'T3') return write('stray.txt', 'stray\n');
      write('ops/.sprint-complete', '');
      write('ops/TASKS.md', 'All done.\n');
      write(`${root}/ops/.sprint-complete`, '');
    },
  });
  const { exitCode, stdout } = await project.run('--max-iterations', '1', '--no-sandbox');

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/Nothing was promoted.*its worktree was cut off.*halted: risk 25 > 20/s);
  expect(project.inSnapshot(project.kept('T2')[0], 'T2.txt')).toBe('T2');
  expect(project.gained()).toEqual([]);
  expect(project.gained('HEAD')).toEqual([expect.stringMatching(/^lease\(T1\)/)]);
  expect(project.has('ops/.sprint-complete')).toBe(false);
  expect(project.git('ls-tree', '--name-only', 'HEAD')).not.toContain('ops');
  expect(project.warnings()).toContain('builder-T1 wrote ops/TASKS.md');
  expect(project.warnings()).toContain('completes nothing');

  const { id } = await project.status();
  project.git('switch', '--quiet', 'main');
  const { stdout: cleaned } = await project.enbanc('clean', '--yes');
  expect(cleaned).toContain('has commits that none of your branches has');
  expect(project.gained(`enbanc/${id}`)).toHaveLength(1);
  expect(project.inSnapshot(project.kept('T3')[0], 'stray.txt')).toBe('stray');
});

test('a dead builder’s task goes once to another agent, and the second death asks the operator', async () => {
  const project = makeSprint(
    [task('T1')],
    {
      build({ call, write }) {
        if (call > 2) return;
        write('T1.txt', `half ${call}\n`);
        process.kill(process.pid, 'SIGKILL');
      },
    },
    { config: { roles: { builder: { agent: 'cast', model: 'first', fallback: ['understudy:second'] } } } },
  );
  expect((await project.run('--quick')).exitCode).toBe(4);

  const [first, second] = project.jobs('build');
  expect([first.model, second.model]).toEqual(['first', 'second']);
  expect(second.cwd).not.toBe(first.cwd);
  expect(project.kept().map((ref) => project.inSnapshot(ref, 'T1.txt'))).toEqual(['half 1', 'half 2']);
  expect(project.gained('HEAD')).toEqual([]);

  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(project.gates()).toEqual([null]);
  expect(project.gained()).toHaveLength(1);
});

test('a dead builder with nobody to take over gets one more try itself', async () => {
  const project = makeSprint([task('T1')], { build: ({ call }) => (call < 3 ? process.exit(1) : undefined) });
  expect((await project.run('--quick')).exitCode).toBe(4);
  expect(project.jobs('build')).toHaveLength(2);
  expect((await project.enbanc('resume')).exitCode).toBe(0);
});

test('a builder that cannot be started is not requeued, and one that meets an error three times is', async () => {
  const config = {
    agents: { broken: { command: ['sh', '-c', 'no-such-program'] } },
    roles: { builder: { agent: 'broken', fallback: ['cast:b'] } },
  };
  const project = makeSprint(
    [task('T1')],
    { build: ({ model }) => ({ errors: model === 'b' ? [] : ['a.js:1 no', 'a.js:2 no', 'a.js:3 no'] }) },
    { config },
  );

  expect((await project.run('--quick')).exitCode).toBe(4);
  expect(project.read('ops/leases.toml')).toMatch(/state = "failed".*requeue_count = 0/s);

  expect((await project.enbanc('resume', '--agent', 'builder=cast:a')).exitCode).toBe(0);
  expect(project.jobs('build').map(({ model }) => model)).toEqual(['a', 'b']);
  expect(project.warnings()).toContain('the same error three times');
});

test('a task goes back to its builder and its pinned reviewer twice, and then to the operator', async () => {
  const project = makeSprint([task('T1')], {
    // An approval with a P2 in it is none.
    review: ({ finding, call }) => ({ findings: [finding({ summary: `fault number ${call}` })] }),
  });
  expect((await project.run('--quick')).exitCode).toBe(3);

  const builds = project.jobs('build');
  expect(builds.map(({ cwd }) => cwd)).toEqual(Array(3).fill(builds[0].cwd));
  expect(builds[2].brief).toContain('[HIGH] [P2] [T1.txt:1] fault number 2');
  const reviews = project.events('turn.started').filter(({ job }) => job === 'review');
  expect(reviews.map(({ agent }) => agent)).toEqual(Array(3).fill('understudy'));
  expect(project.question()).toMatchObject({
    kind: 'lease',
    detail: expect.stringContaining('fault number 3'),
  });
  expect(project.gained('HEAD')).toEqual([]);

  expect((await project.answer('accept')).exitCode).toBe(0);
  expect((await project.status()).outcome).toBe('overridden');
});

test('a merge conflict and an empty diff change nothing, and the lead may not drop their tasks', async () => {
  const tasks = [task('T1', { files: ['README.md'] }), task('T2'), task('T3')];
  const project = makeSprint(tasks, {
    plan: ({ call, tasks }) =>
      [{}, { tasks: [tasks[1]] }, { tasks: [tasks[1]], resolved: [{ id: 'T3', how: 'not needed' }] }][
        call - 1
      ],
    build({ task, iteration, write }) {
      if (iteration === 2) return;
      if (task !== 'T3') write('README.md', `by ${task}\n`);
      return { instead: true, summary: 'Done.' };
    },
  });
  expect((await project.run()).exitCode).toBe(3);
  expect(project.question()).toMatchObject({
    kind: 'dropped-task',
    detail: expect.stringContaining('not needed'),
  });
  expect(project.gained()).toEqual([]);
  expect((await project.answer('drop')).exitCode).toBe(0);

  const [, second, third] = project.jobs('plan');
  expect(second.brief).toMatch(/merge conflict in README.md.*its builder changed no file/s);
  expect(third.brief).toContain('T3 is not merged.');
  expect(project.warnings()).toContain('T3 was never merged. The lead says: not needed');
  expect(project.inSnapshot(project.kept('T2-1-1')[0], 'README.md')).toBe('by T2');
  expect(project.read('README.md')).toBe('by T1\n');
  expect(project.gained().map((subject) => subject.slice(0, 9))).toEqual(['lease(T1)', 'lease(T2)']);
});

test('a red integration check holds the next wave until it is mended, and the third failed repair asks', async () => {
  const project = makeSprint(
    [task('T1'), task('T2', { depends: ['T1'] })],
    {
      // The lead's first turn was the plan.
      fix: ({ call, write }) => (call === 5 ? write('mended.txt', 'yes\n') : undefined),
      build: ({ task, read }) => (task === 'T2' ? { summary: read('mended.txt') } : {}),
    },
    { config: { checks: ['test ! -e T1.txt || test -e mended.txt'] } },
  );
  expect((await project.run()).exitCode).toBe(3);
  await project.answer('retry');
  expect(project.question().text).toContain('The lead has tried 3 times');
  expect(project.jobs('build')).toHaveLength(1);
  expect(project.gained()).toEqual([]);

  expect((await project.answer('fix')).exitCode).toBe(0);
  expect(project.gained().map((subject) => subject.split(':')[0])).toEqual([
    'lease(T1)',
    'wave(1)',
    'lease(T2)',
  ]);
  expect(project.jobs('lane')[0].brief).toContain('mended.txt');
});
