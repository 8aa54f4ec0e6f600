import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFolder, openFolder } from '../../support/repository.ts';
import { makeSprint, task } from './project.ts';

const LEASE = 'lease(T1): merged from cast, reviewed by understudy';
const WAITING = { build: ({ cue }) => cue('go') };

/** Runs a quick sprint, during which the user works on the default branch in a worktree of their own. */
async function whileUserWorks(project, files) {
  const running = project.run('--quick');
  await project.untilCalls('builder', 1);
  const own = openFolder(join(makeFolder(), 'own'));
  project.git('worktree', 'add', '--quiet', own.dir, 'main');
  own.write(files);
  own.commit('Mine');
  own.git('branch', '--track', 'feature', 'main');
  own.git('tag', 'v1');
  project.cue('go');
  return { own, ...(await running) };
}

test('a merge with what the default branch has gained is checked, and promoted only with approval', async () => {
  const project = makeSprint([task('T1')], WAITING, { config: { checks: ['true'] } });
  const { own, exitCode } = await whileUserWorks(project, { 'mine.txt': 'mine\n' });

  expect(exitCode).toBe(3);
  expect(project.question()).toMatchObject({
    kind: 'promotion',
    text: expect.stringContaining('no reviewer'),
  });
  expect(project.gained()).toEqual(['Mine']);

  const { stdout } = await project.answer('promote');
  expect(stdout).toMatch(/It was merged with what main had gained.*The checkout is still on enbanc/s);
  expect(project.gained().sort()).toEqual([expect.stringMatching(/^Merge branch/), 'Mine', LEASE]);
  expect([own.read('T1.txt'), own.git('status', '--short')]).toEqual(['T1\n', '']);
});

test('a conflict with such commits promotes nothing', async () => {
  const project = makeSprint([task('T1')], WAITING);

  expect((await whileUserWorks(project, { 'T1.txt': 'mine\n' })).exitCode).toBe(3);
  expect(project.question().text).toContain('conflict with the sprint in T1.txt');
  expect((await project.answer('keep')).exitCode).toBe(0);
  expect(project.gained()).toEqual(['Mine']);
  expect(project.gained('HEAD')).toEqual([LEASE]);
});

test('a merge that is red is not promoted on the strength of a fix that is in no commit', async () => {
  const checks = ['test ! -e mine.txt || test -e fix.txt'];
  const project = makeSprint([task('T1')], WAITING, { config: { checks } });
  await whileUserWorks(project, { 'mine.txt': 'mine\n' });
  expect(project.question().text).toContain('the work fails');
  project.write({ 'fix.txt': 'by hand\n' });

  expect((await project.answer('retry')).exitCode).toBe(3);
  expect(project.question().text).toContain(
    'fails on what is committed, which lacks your changes to fix.txt',
  );
  expect((await project.answer('take-along')).exitCode).toBe(3);
  // The user's own commit on the default branch is no breach, although the sprint has it by now.
  expect(project.question().text).toContain(
    'needs your approval: it brings 1 commit that the sprint did not make',
  );
  expect(project.gates()).toEqual([null, null, null]);
  expect((await project.answer('promote')).exitCode).toBe(0);
  expect(project.git('show', 'main:fix.txt')).toBe('by hand');
});

test('a feature branch’s commits are named before anything is promoted, and uncommitted work stays so', async () => {
  const project = makeSprint([task('T1')]);
  project.git('switch', '--quiet', '--create', 'feature');
  project.write({ 'feature.txt': 'feature\n' });
  project.commit('My feature');
  project.write({ 'draft.txt': 'draft\n' });

  expect((await project.run('--quick')).exitCode).toBe(3);
  expect(project.question().kind).toBe('dirty-checkout');
  expect((await project.answer('go-on')).exitCode).toBe(3);
  expect(project.question().text).toContain(
    '1 commit that the sprint did not make; the sprint began on feature',
  );
  expect(project.question().detail).toContain('My feature');
  expect(project.warnings()).toContain('These stay uncommitted: draft.txt');

  expect((await project.answer('promote-to-origin')).exitCode).toBe(0);
  expect(project.gained()).toEqual([]);
  expect(project.gained('feature').at(-1)).toBe(LEASE);
  expect(project.git('status', '--short', '--branch')).toBe('## feature\n?? draft.txt\n?? ops/');
});

test('a commit that is made while the approval waits goes through a gate first', async () => {
  const files = { 'ops/roster.toml': '[promotion]\nrequire_user_approval = true\n' };
  const project = makeSprint([task('T1')], {}, { files });
  expect((await project.run()).exitCode).toBe(3);
  project.write({ 'late.txt': 'late\n' });
  project.git('add', 'late.txt');
  project.git('commit', '--quiet', '--message', 'Late');

  expect((await project.answer('promote')).exitCode).toBe(3);
  expect(project.gained()).toEqual([]);
  expect(project.jobs('lane')[1].brief).toContain('+late');
  expect(project.question().text).toContain('1 commit that the sprint did not make');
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
  expect(project.gained(`enbanc/${(await project.status()).id}`)[0]).toBe(LEASE);
});

test('a builder that changes the config, a hook and the default branch stops the sprint until that is undone', async () => {
  const project = makeSprint([task('T1')], {
    build({ sh, write, root }) {
      write('T1.txt', 'T1\n');
      write(`${root}/.git/hooks/pre-push`, 'echo planted\n');
      sh(
        'git config alias.st status && git add T1.txt && git -c user.name=B -c user.email=b@b commit -qm Early',
      );
      sh('git update-ref refs/heads/main HEAD');
    },
  });
  expect((await project.run('--quick', '--no-sandbox')).exitCode).toBe(3);
  expect(project.question().text).toMatch(
    /config has changed \(alias.st\).*pre-push has changed.*main has work that was not promoted/,
  );
  expect(project.gained('HEAD')).toEqual([]);

  expect((await project.answer('undo')).exitCode).toBe(0);
  expect(project.gained()).toEqual([LEASE]);
  expect(project.read('.git/config')).not.toContain('alias');
  expect(project.has('.git/hooks/pre-push')).toBe(false);
  const [, copy, ref] = /found: (\S+)\. .*found: (\S+)/.exec(project.warnings());
  expect(openFolder(copy).read('hooks/pre-push')).toBe('echo planted\n');
  expect(project.git('log', '-1', '--format=%s', ref)).toBe('Early');
});

test('nothing is merged while the checkout is on another branch, or has files from outside any lease', async () => {
  const project = makeSprint([task('T1')], {
    build: ({ write, root, sh }) => {
      write(`${root}/smuggled.txt`, 'past the reviewer\n');
      sh(`git -C ${root} symbolic-ref HEAD refs/heads/main`);
    },
  });
  expect((await project.run('--quick', '--no-sandbox')).exitCode).toBe(3);
  expect(project.question()).toMatchObject({ kind: 'stray-write', detail: 'smuggled.txt' });
  project.write({ 'smuggled.txt': null });

  expect((await project.answer('retry')).exitCode).toBe(3);
  expect(project.question().text).toContain('the checkout is on main');
  expect(project.gained()).toEqual([]);
  expect((await project.answer('undo')).exitCode).toBe(0);
});

test('in a repository with no commit, a documenter’s task starts the branch', async () => {
  const project = makeSprint([task('T1', { role: 'documenter' })]);
  project.git('update-ref', '-d', 'HEAD');
  await project.run('--quick');
  await project.answer('go-on');

  expect((await project.answer('promote')).exitCode).toBe(0);
  expect(project.calls('documenter')).toHaveLength(1);
  expect(project.git('ls-tree', '--name-only', 'main')).toBe('T1.txt');
});
