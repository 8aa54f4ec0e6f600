import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../../runners/agents/find-program.ts';
import { makeFolder } from '../../support/repository.ts';
import { makeSprint, task } from './project.ts';

test('a kill -9 and a stop in the middle of a wave lose no work, and repeat no finished turn', async () => {
  const project = makeSprint([task('T1'), task('T2')], {
    async build({ task, cue, write, stage }) {
      if (task !== 'T2') return;
      write('T2.txt', 'half\n');
      write(`${stage}/written`, '');
      await cue('go');
    },
  });
  const running = project.run();
  await project.untilCalls('builder', 2);
  await expect.poll(() => project.events('seat.removed').map(({ role }) => role)).toContain('builder-T1');
  await expect.poll(() => existsSync(join(project.stage, 'written'))).toBe(true);
  running.kill('SIGKILL');
  await running;
  expect(project.gained()).toEqual([]);

  const resumed = project.enbanc('resume');
  await project.untilCalls('builder', 3);
  await project.enbanc('stop');
  const { exitCode, stdout } = await resumed;
  expect(exitCode).toBe(130);
  expect(stdout).toContain('To go back: git switch main');
  const [, snapshot] = /Unfinished work is in \S+T2.*enbanc restore (\w+)/.exec(stdout);
  expect(project.inSnapshot(snapshot, 'T2.txt')).toBe('half');
  await project.enbanc('clean', '--yes');
  expect(readFileSync(join(project.jobs('build')[2].cwd, 'T2.txt'), 'utf8')).toBe('half\n');

  project.cue('go');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  const builds = project.jobs('build').map(({ cwd }) => cwd.split('/').at(-1));
  expect(builds.map((folder) => folder.slice(0, 2)).sort()).toEqual(['T1', 'T2', 'T2', 'T2']);
  expect(new Set(builds).size).toBe(2);
  expect(['plan', 'review'].map((job) => project.jobs(job).length)).toEqual([1, 2]);
  expect(project.gained()).toHaveLength(2);
});

test('kill -9 after each git command that merges or promotes merges nothing twice', async () => {
  // A git that kills the host, which is its shell's parent, the first time that it has done each of these.
  const bin = makeFolder();
  const moments = [
    'checkout-index',
    'reset --quiet * --pathspec-from-file',
    'enbanc: promotion',
    'moving to main',
  ];
  const cases = moments.map(
    (words, index) =>
      `*${words.replaceAll(' ', '\\ ')}*) mkdir ${bin}/${index} 2>&- && kill -9 $(ps -o ppid= -p $PPID);;`,
  );
  const git = findProgram('git', process.env, '.');
  writeFileSync(
    join(bin, 'git'),
    `#!/bin/sh\n${git} "$@" || exit\ncase "$*" in ${cases.join(' ')} esac\nexit 0\n`,
  );
  chmodSync(join(bin, 'git'), 0o755);
  const project = makeSprint([task('T1'), task('T2')], {}, { env: { PATH: `${bin}:${process.env.PATH}` } });

  const promoted = [];
  let result = await project.run();
  while (result.signal === 'SIGKILL') {
    promoted.push(project.gained().length);
    result = await project.enbanc('resume');
  }
  expect(result.exitCode).toBe(0);
  expect(promoted).toEqual([0, 0, 2, 2]);
  expect(project.gained().map((subject) => subject.slice(0, 9))).toEqual(['lease(T1)', 'lease(T2)']);
  expect(project.calls()).toHaveLength(10);
  expect(project.git('status', '--short', '--branch')).toBe('## main\n?? ops/');
});

test('`clean` keeps a builder’s worktree while it has work, and then removes all of a promoted sprint', async () => {
  const project = makeSprint([task('T1')]);
  await project.run('--quick');
  const { id } = await project.status();
  const folder = join(project.home, 'side-worktrees', id, 'left');
  project.git('worktree', 'add', '--quiet', '-b', `enbanc/${id}--left`, folder);
  writeFileSync(join(folder, 'T1.txt'), 'more\n');

  expect((await project.enbanc('clean', '--yes')).stdout).toContain('it has uncommitted work: T1.txt');
  project.git('-C', folder, 'checkout', 'T1.txt');
  await project.enbanc('clean', '--yes');
  expect(project.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect(existsSync(join(folder, '..'))).toBe(false);
});

test('each builder is a process of its own, with only the variables that it is allowed', async () => {
  const project = makeSprint(
    [task('T1'), task('T2')],
    {
      async build({ cue }) {
        await cue('go');
        if (process.env.SECRET || !process.env.SHARED) process.exit(9);
      },
    },
    { triforge: { builder_env: ['SHARED'] }, env: { SECRET: 'x', SHARED: 'y' } },
  );
  const running = project.run();
  await project.untilCalls('builder', 2);

  const { roles } = await project.status();
  expect(
    roles
      .filter(({ pid }) => pid)
      .map(({ role }) => role)
      .sort(),
  ).toEqual(['builder-T1', 'builder-T2']);
  project.cue('go');
  expect((await running).exitCode).toBe(0);
});

test('a misspelt --convergence is refused by its name', async () => {
  const { exitCode, stderr } = await makeSprint([]).run('--convergence', 'deeep');
  expect(exitCode).toBe(2);
  expect(stderr).toContain('--convergence: "deeep" is not allowed');
});

test('with one agent the operator is asked once whether it may review itself, and the receipt says so', async () => {
  const project = makeSprint([task('T1')], {}, { config: { roles: { reviewer: { agent: 'cast' } } } });

  expect((await project.run('--quick')).exitCode).toBe(3);
  expect(project.question().kind).toBe('self-review');
  expect(project.calls()).toEqual([]);
  expect((await project.answer('allow')).exitCode).toBe(0);
  expect((await project.enbanc('report')).stdout).toContain('reviewed by a fresh conversation of the same');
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

test('a sprint from a detached HEAD, in a subfolder, is promoted to the default branch', async () => {
  const project = makeSprint([task('T1', { files: ['sub/T1.txt'] })]);
  project.git('switch', '--quiet', '--detach');
  const cwd = join(project.dir, 'sub');
  mkdirSync(cwd);

  expect((await project.enbancWith({ cwd }, 'run', 'Work')).exitCode).toBe(0);
  expect(project.git('show', 'main:sub/T1.txt')).toBe('T1');
  expect(project.git('branch', '--show-current')).toBe('main');
});

test('with --worktree the work stays on the run’s branch, and the checkout is only read', async () => {
  const project = makeSprint([task('T1')]);
  expect((await project.run('--quick', '--worktree')).exitCode).toBe(0);

  expect(project.gained()).toEqual([]);
  expect(project.git('status', '--short', '--branch')).toBe('## main');
  expect(project.gained(`enbanc/${(await project.status()).id}`)[0]).toBe(
    'lease(T1): merged from cast, reviewed by understudy',
  );
});

test('the demo sends one review back, promotes, and leaves nothing that `clean` must keep', async () => {
  const project = makeSprint([]);
  expect((await project.enbanc('demo', 'triforge')).exitCode).toBe(0);

  expect(project.events('question.asked')).toEqual([]);
  const votes = project.events('turn.finished').filter(({ role }) => role === 'reviewer-T1');
  expect(votes.map(({ review }) => review.vote)).toEqual(['fail', 'pass']);
  const turns = project
    .events()
    .filter(({ type, role }) => /^turn\.(started|finished)/.test(type) && /^builder/.test(role));
  expect(turns.slice(0, 2).map(({ type }) => type)).toEqual(['turn.started', 'turn.started']);
  expect(project.events('report.given')[0].markdown).toContain('The work was promoted to');

  await project.enbanc('clean', '--all', '--yes');
  expect(await project.json('list', '--all')).toEqual([]);
});
