import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPullRequest } from '../../src/github/open-pull-request.ts';
import { makeCheckout, refusalOf, setEnv, writeScript } from './checkout.ts';

async function makeChange() {
  const checkout = await makeCheckout();
  const judgedFrom = checkout.git('rev-parse', 'HEAD');
  const commit = checkout.add({ 'tax.js': 'tax' }, 'Add tax');
  const proposal = { root: checkout.dir, commit, judgedFrom, branch: 'tax', spareBranch: 'enbanc/tax' };
  const open = (more = {}) =>
    openPullRequest({ ...proposal, title: 'Add tax', body: 'First report', draft: false, ...more });
  return { ...checkout, commit, open };
}

test('pushes just the commit, and never to the default branch', async () => {
  const { github, git, add, commit, open } = await makeChange();
  git('config', 'push.followTags', 'true');
  git('tag', '-m', 'Private', 'v1');
  add({ 'later.txt': 'x' });
  expect(await open({ branch: 'main', draft: true })).toEqual({
    url: github.pulls[0].url,
    number: 1,
    branch: 'enbanc/tax',
    isNew: true,
  });
  expect(github.tipOf('enbanc/tax')).toBe(commit);
  expect(github.tipOf('main')).toBe(git('rev-parse', `${commit}~`));
  expect(github.git('tag')).toBe('');
  expect(github.pulls).toMatchObject([{ title: 'Add tax', draft: true, base: 'main' }]);
});

test('updates its own part of the description, within GitHub’s limit', async () => {
  const { github, add, open } = await makeChange();
  await open({ title: 'x'.repeat(300), body: 'First report <!-- enbanc:end --> stale' });
  const [pull] = github.pulls;
  Object.assign(pull, { title: 'Mine', body: `Fixes #3\r\n${pull.body}\r\nThanks` });
  const commit = add({ 'tax.js': 'more' });
  expect(await open({ commit, body: `\`\`\`\n${'long line\n'.repeat(9000)}\`\`\`` })).toMatchObject({
    isNew: false,
  });
  expect(github.pulls).toMatchObject([{ title: 'Mine', sha: commit }]);
  expect(pull.body).toMatch(/^Fixes #3\r\n.*long line\n```\n\n_Cut here.*\r\nThanks$/s);
  expect(pull.body).not.toMatch(/First report|stale/);

  pull.body = 'x'.repeat(65_500);
  expect(await refusalOf(open({ commit: add({ 'tax.js': 'last' }) }))).toContain('leaves no room');
  expect(github.tipOf('tax')).toBe(commit);
});

test('refuses to publish commits that nobody judged, until the remote has them', async () => {
  const { github, git, add, clone, commit, open } = await makeChange();
  const later = { commit: add({ 'more.js': 'x' }), judgedFrom: commit };
  git('update-ref', 'refs/remotes/origin/deleted', commit);
  expect(await refusalOf(open(later))).toMatch(/1 commit that nobody judged.*\n {2}\w+ Add tax\n/);
  expect(github.tipOf('tax')).toBeNull();

  git('push', '--quiet', 'origin', `${commit}:refs/heads/shared`);
  const colleague = clone('--branch=shared');
  colleague.add({ 'theirs.js': 'x' });
  colleague.git('push', '--quiet');
  expect(await open(later)).toMatchObject({ isNew: true });
});

test('pushes nothing when the head has moved, the lookup fails or there is no change', async () => {
  const { github, git, propose, open } = await makeChange();
  const { head } = propose();
  expect(await refusalOf(open({ branch: 'feature' }))).toContain(`has moved to ${head.slice(0, 7)}`);
  github.failOnce(/GET .*pulls$/);
  expect(await refusalOf(open())).toContain('HTTP 500');
  expect(await refusalOf(open({ commit: git('rev-parse', 'HEAD~') }))).toContain(
    'in main of acme/shop already',
  );
  expect([github.tipOf('feature'), github.tipOf('tax')]).toEqual([head, null]);
});

test('the user’s hook runs with their environment, and either side may reject the push', async () => {
  const { dir, github, open } = await makeChange();
  setEnv({ GIT_NOTE: 'lint failed', GIT_DIR: github.bare });
  writeScript(join(dir, '.git/hooks/pre-push'), 'echo "$GIT_NOTE, prompts $GIT_TERMINAL_PROMPT"; exit 1');
  expect(await refusalOf(open())).toMatch(/push to tax on origin was rejected:\nlint failed, prompts 0/);
  writeScript(join(dir, '.git/hooks/pre-push'), 'true');
  writeScript(join(github.bare, 'hooks/pre-receive'), 'echo "GH013: rule violations"; exit 1');
  expect(await refusalOf(open())).toContain('GH013');
  expect(github.pulls).toEqual([]);
});

test('takes back only a branch that it made, and only if no pull request came of it', async () => {
  const { github, git, commit, open } = await makeChange();
  const noDrafts = { status: 422, message: 'Draft pull requests are not supported' };
  github.failOnce(/POST/, noDrafts);
  expect(await refusalOf(open())).toMatch(/taken back.*Draft pull requests/s);
  expect([github.tipOf('tax'), git('for-each-ref', 'refs/remotes/origin/tax')]).toEqual([null, '']);

  git('push', '--quiet', 'origin', 'HEAD~:refs/heads/old');
  github.failOnce(/POST/, noDrafts);
  expect(await refusalOf(open({ branch: 'old' }))).toContain('trying again does the rest');
  expect(github.tipOf('old')).toBe(commit);

  github.failOnce(/POST/, { status: 502, afterActing: true });
  expect(await open()).toMatchObject({ number: 1, isNew: true });
  expect(github.tipOf('tax')).toBe(commit);
});

test('pushes to a fork, and opens the pull request on the repository that it was forked from', async () => {
  const { dir, github, git, commit, open } = await makeChange();
  github.addRemote(dir, { name: 'fork', repository: 'alice/shop' });
  git('config', 'remote.pushDefault', 'fork');
  await open();
  expect(await open()).toMatchObject({ isNew: false });
  expect([github.tipOf('tax'), github.tipOf('tax', 'alice/shop')]).toEqual([null, commit]);
  expect(github.pulls).toMatchObject([{ from: 'alice/shop', branch: 'tax' }]);
});
