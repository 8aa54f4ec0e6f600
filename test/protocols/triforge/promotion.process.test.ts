import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFolder, openFolder } from '../../support/repository.ts';
import { task } from './agents.ts';
import { QUICK, startSprint } from './kit.ts';

const LEASE = 'lease(T1): merged from cast, reviewed by understudy';

/** A sprint during whose build the user commits files to the default branch, in a worktree of their own. */
async function whileUserCommits(files, options = {}) {
  const own = openFolder(join(makeFolder(), 'own'));
  const build = () => {
    sprint.git('worktree', 'add', '--quiet', own.dir, 'main');
    own.write(files);
    own.commit('Mine');
    own.git('branch', '--track', 'feature', 'main');
    own.git('tag', 'v1');
  };
  const sprint = await startSprint([task('T1')], { build }, { ...QUICK, ...options });
  return { sprint, own };
}

test('a merge with what the default branch has gained is checked, and promoted only as an override', async () => {
  const { sprint, own } = await whileUserCommits({ 'mine.txt': 'mine\n' }, { checks: ['true'] });

  expect(await sprint.play()).toBe('promotion');
  expect(sprint.question().text).toContain('no reviewer');
  expect(sprint.gained()).toEqual(['Mine']);

  expect(await sprint.answer('promote')).toBe('overridden');
  expect(sprint.events('report.given')[0].markdown).toMatch(
    /It was merged with what main had gained.*The checkout is still on enbanc/s,
  );
  expect(sprint.gained().sort()).toEqual([expect.stringMatching(/^Merge branch/), 'Mine', LEASE]);
  expect([own.read('T1.txt'), own.git('status', '--short')]).toEqual(['T1\n', '']);
});

test('such a merge is accepted once the lanes have reviewed it', async () => {
  const { sprint } = await whileUserCommits({ 'mine.txt': 'mine\n' }, { flags: {} });
  await sprint.play();

  expect(await sprint.answer('review')).toBe('accepted');
  expect(sprint.jobs('lane')).toHaveLength(2);
  expect(sprint.git('show', 'main:T1.txt')).toBe('T1');
});

test('such a merge that is left on the integration branch is an override too', async () => {
  const { sprint } = await whileUserCommits({ 'mine.txt': 'mine\n' });
  await sprint.play();

  expect(await sprint.answer('keep')).toBe('overridden');
  expect(sprint.gained()).toEqual(['Mine']);
});

test('a conflict with such commits promotes nothing', async () => {
  const { sprint } = await whileUserCommits({ 'T1.txt': 'mine\n' });

  expect(await sprint.play()).toBe('promotion-blocked');
  expect(sprint.question().text).toContain('conflict with the sprint in T1.txt');
  expect(await sprint.answer('keep')).toBe('accepted');
  expect(sprint.gained()).toEqual(['Mine']);
  expect(sprint.gained('HEAD')).toEqual([LEASE]);
});

test('a merge that is red is not promoted on the strength of a fix that is in no commit', async () => {
  const checks = ['test ! -e mine.txt || test -e fix.txt'];
  const { sprint } = await whileUserCommits({ 'mine.txt': 'mine\n' }, { checks });
  await sprint.play();
  expect(sprint.question().text).toContain('the work fails');
  sprint.write('fix.txt', 'by hand\n');

  expect(await sprint.answer('retry')).toBe('commit');
  expect(sprint.question().text).toContain('fails on what is committed, which lacks your changes to fix.txt');
  expect(await sprint.answer('take-along')).toBe('promotion');
  // The user's own commit on the default branch is no breach, although the sprint has it by now.
  expect(sprint.question().text).toContain(
    'needs your approval: it brings 1 commit that the sprint did not make',
  );
  expect(sprint.gates()).toEqual([null, null, null]);
  expect(await sprint.answer('promote')).toBe('accepted');
  expect(sprint.git('show', 'main:fix.txt')).toBe('by hand');
});

test('a feature branch’s commits are named before anything is promoted, and uncommitted work stays so', async () => {
  const sprint = await startSprint([task('T1')], {}, QUICK);
  sprint.git('switch', '--quiet', '--create', 'feature');
  sprint.write('feature.txt', 'feature\n');
  openFolder(sprint.dir).commit('My feature');
  sprint.write('draft.txt', 'draft\n');

  expect(await sprint.play()).toBe('dirty-checkout');
  expect(await sprint.answer('go-on')).toBe('promotion');
  expect(sprint.question().text).toContain(
    '1 commit that the sprint did not make; the sprint began on feature',
  );
  expect(sprint.question().detail).toContain('My feature');
  expect(sprint.warnings()).toContain('These stay uncommitted: draft.txt');

  expect(await sprint.answer('promote-to-origin')).toBe('accepted');
  expect(sprint.gained()).toEqual([]);
  expect(sprint.gained('feature').at(-1)).toBe(LEASE);
  expect(sprint.git('status', '--short', '--branch')).toBe('## feature\n?? draft.txt\n?? ops/');
});

test('a commit that is made while the approval waits goes through a gate first', async () => {
  const files = { 'ops/roster.toml': '[promotion]\nrequire_user_approval = true\n' };
  const sprint = await startSprint([task('T1')], {}, { files });
  expect(await sprint.play()).toBe('promotion');
  sprint.write('late.txt', 'late\n');
  sprint.git('add', 'late.txt');
  sprint.git('commit', '--quiet', '--message', 'Late');

  expect(await sprint.answer('promote')).toBe('promotion');
  expect(sprint.gained()).toEqual([]);
  expect(sprint.jobs('lane')[1].brief).toContain('+late');
  expect(sprint.question().text).toContain('1 commit that the sprint did not make');
});

test('a builder that changes the config, a hook and the default branch stops the sprint until that is undone', async () => {
  const sprint = await startSprint(
    [task('T1')],
    {
      build({ sh, write, root }) {
        write('T1.txt', 'T1\n');
        write(`${root}/.git/hooks/pre-push`, 'echo planted\n');
        sh(
          'git config alias.st status && git add T1.txt && git -c user.name=B -c user.email=b@b commit -qm Early',
        );
        sh('git update-ref refs/heads/main HEAD');
      },
    },
    QUICK,
  );
  expect(await sprint.play()).toBe('integrity');
  expect(sprint.question().text).toMatch(
    /config has changed \(alias.st\).*pre-push has changed.*main has work that was not promoted/,
  );
  expect(sprint.gained('HEAD')).toEqual([]);

  expect(await sprint.answer('undo')).toBe('accepted');
  expect(sprint.gained()).toEqual([LEASE]);
  expect(sprint.read('.git/config')).not.toContain('alias');
  expect(sprint.has('.git/hooks/pre-push')).toBe(false);
  const [, copy, ref] = /found: (\S+)\. .*found: (\S+)/.exec(sprint.warnings());
  expect(openFolder(copy).read('hooks/pre-push')).toBe('echo planted\n');
  expect(sprint.git('log', '-1', '--format=%s', ref)).toBe('Early');
});

test('nothing is merged while the checkout is on another branch, or has files from outside any lease', async () => {
  const sprint = await startSprint(
    [task('T1')],
    {
      build: ({ write, root, sh }) => {
        write(`${root}/smuggled.txt`, 'past the reviewer\n');
        sh(`git -C ${root} symbolic-ref HEAD refs/heads/main`);
      },
    },
    QUICK,
  );
  expect(await sprint.play()).toBe('stray-write');
  expect(sprint.question()).toMatchObject({ kind: 'stray-write', detail: 'smuggled.txt' });
  sprint.sh('rm smuggled.txt');

  expect(await sprint.answer('retry')).toBe('integrity');
  expect(sprint.question().text).toContain('the checkout is on main');
  expect(sprint.gained()).toEqual([]);
  expect(await sprint.answer('undo')).toBe('accepted');
});

test('in a repository with no commit, a documenter’s task starts the branch', async () => {
  const sprint = await startSprint([task('T1', { role: 'documenter' })], {}, QUICK);
  sprint.git('update-ref', '-d', 'HEAD');

  expect(await sprint.play()).toBe('dirty-checkout');
  expect(await sprint.answer('go-on')).toBe('accepted');
  expect(sprint.jobs('build').map(({ role }) => role)).toEqual(['documenter']);
  expect(sprint.git('ls-tree', '--name-only', 'main')).toBe('T1.txt');
});

test('a change to git’s config that the operator keeps is not asked about again', async () => {
  const sprint = await startSprint(
    [task('T1')],
    { build: ({ sh }) => void sh('git config alias.st status') },
    QUICK,
  );

  expect(await sprint.play()).toBe('integrity');
  expect(await sprint.answer('keep')).toBe('accepted');
  expect(sprint.git('config', 'alias.st')).toBe('status');
});
