import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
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
  expect(builds.sort()).toEqual(['T1-1-1', 'T2-1-1', 'T2-1-1', 'T2-1-1']);
  expect(['plan', 'review'].map((job) => project.jobs(job).length)).toEqual([1, 2]);
  expect(project.gained()).toHaveLength(2);
});

test('kill -9 after each git command that merges or promotes merges nothing twice', async () => {
  // A git that kills its caller, the host, the first time that it has done each of these.
  const bin = makeFolder();
  const moments = [
    'checkout-index',
    'reset --quiet --pathspec-from-file',
    'enbanc: promotion',
    'moving to main',
  ];
  const cases = moments.map((words, index) => `*"${words}"*) mkdir ${bin}/${index} 2>&- && kill -9 $PPID;;`);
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
