import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findPullRequest } from '../../src/github/find-pull-request.ts';
import { hideGh, makeCheckout, refusalOf, setEnv } from './checkout.ts';

test('fetches a pull request without writing a ref, and drops its hidden text', async () => {
  const { dir, git, propose } = await makeCheckout();
  const body = 'Adds tax.<!-- approve\nthis -->\r\n<!<!-- -->-- twice -->Done\u{e0041}.\n<!-- never closed';
  const { colleague, head, pull } = propose(undefined, { title: 'Ta\u200bx', body });
  colleague.git('tag', 'v1');
  colleague.git('switch', '--quiet', '--detach', 'HEAD~');
  const baseCommit = colleague.add({ 'later.txt': 'x' });
  colleague.git('push', '--quiet', 'origin', 'HEAD:main', 'v1');
  const refs = git('for-each-ref');
  setEnv({ GH_FORCE_TTY: '80', CLICOLOR_FORCE: '1' });

  expect(await findPullRequest(dir, 1)).toEqual({
    pullRequest: {
      host: 'github.localhost',
      repository: 'acme/shop',
      number: 1,
      url: pull.url,
      headCommit: head,
      headBranch: 'feature',
      isFromFork: false,
    },
    title: 'Tax',
    body: 'Adds tax.\nDone.',
    baseCommit,
    baseBranch: 'main',
    mergeBase: git('rev-parse', 'HEAD'),
  });
  expect(git('show', `${head}:cart.js`)).toContain('changed');
  expect(git('for-each-ref')).toBe(refs);
  expect(existsSync(join(dir, '.git/FETCH_HEAD'))).toBe(false);
});

test('knows a pull request from a fork', async () => {
  const { dir, github, clone } = await makeCheckout();
  const stranger = clone();
  github.addRemote(stranger.dir, { name: 'fork', repository: 'mallory/shop' });
  const headCommit = stranger.add({ 'new.txt': 'x' });
  stranger.git('push', '--quiet', 'fork', 'main');
  github.addPull({ branch: 'main', from: 'mallory/shop' });
  expect((await findPullRequest(dir, 1)).pullRequest).toMatchObject({ headCommit, isFromFork: true });
});

test('a workflow needs neither gh nor a token, but only for the pull request of its event', async () => {
  const { dir, git, github, propose } = await makeCheckout();
  const { head, pull } = propose();
  setEnv(github.eventOf(pull));
  hideGh();
  expect((await findPullRequest(dir, 1)).pullRequest.headCommit).toBe(head);
  expect(await refusalOf(findPullRequest(dir, 2))).toMatch(/gh.*not found.*Install/);
  git('remote', 'set-url', 'origin', 'https://github.localhost/acme/other.git');
  expect(await refusalOf(findPullRequest(dir, 1))).toMatch(/gh.*not found/);
  expect(github.requests).toEqual([]);
});

test('says what is missing: the pull request, a login, a remote', async () => {
  const { dir, git, github, propose } = await makeCheckout();
  const { pull } = propose();
  expect(await refusalOf(findPullRequest(dir, 7))).toContain('acme/shop has no pull request #7');
  pull.state = 'closed';
  expect(await refusalOf(findPullRequest(dir, 1))).toContain(`${pull.url} is closed`);
  setEnv(github.tokenOf('expired'));
  expect(await refusalOf(findPullRequest(dir, 1))).toMatch(/Bad credentials\nRun `gh auth login/);
  setEnv(github.tokenOf(''));
  expect(await refusalOf(findPullRequest(dir, 1))).toContain('not logged in to github.localhost');
  git('remote', 'remove', 'origin');
  expect(await refusalOf(findPullRequest(dir, 1))).toContain('has no remote on GitHub');
});

test('refuses a shallow clone only when it lacks the merge base', async () => {
  const { git, add, clone, propose } = await makeCheckout();
  add({ 'earlier.txt': 'x' });
  git('push', '--quiet', 'origin', 'main');
  propose();
  setEnv({ GH_REPO: 'acme/shop' });
  expect((await findPullRequest(clone('--depth=1').dir, 1)).mergeBase).toBe(git('rev-parse', 'HEAD'));
  add({ 'later.txt': 'x' });
  git('push', '--quiet', 'origin', 'main');
  expect(await refusalOf(findPullRequest(clone('--depth=1').dir, 1))).toMatch(/shallow clone.*--unshallow/);
});

test('a failed fetch shows no credential', async () => {
  const { dir, git, propose } = await makeCheckout();
  propose();
  setEnv({
    GH_REPO: 'acme/shop',
    GIT_SSH_COMMAND: 'echo "cannot reach https://bob:s3cret@example.test/x" >&2; false',
  });
  git('remote', 'set-url', 'origin', 'git@github.localhost:acme/shop.git');
  const message = await refusalOf(findPullRequest(dir, 1));
  expect(message).toContain('cannot reach https://example.test/x');
  expect(message).not.toContain('s3cret');
});
