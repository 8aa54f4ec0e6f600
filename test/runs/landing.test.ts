import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { inStyleOf } from '../../src/host/commit-message.ts';
import { startGitHub } from '../support/github.ts';
import { makeProject } from '../support/project.ts';

const ONE_JUDGE = { tribunal: { judge_types: ['standard'] } };
const changed = (project) => project.git('show', '--format=', '--name-only', 'HEAD');

function addHook(project, name, script) {
  project.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(project.dir, '.git/hooks', name), 0o755);
}

async function makeOnGitHub(options = {}) {
  const github = await startGitHub();
  onTestFinished(() => github.close());
  const project = makeProject({ config: ONE_JUDGE, ...options, env: github.env });
  github.addRemote(project.dir);
  return { github, project };
}

describe('commit', () => {
  test('takes the run’s change alone, once, and leaves the user’s other work as it was', async () => {
    const project = makeProject({ config: ONE_JUDGE });
    project.write({ 'staged.txt': 'mine\n', 'README.md': 'edited\n' });
    project.git('add', 'staged.txt');
    const before = project.git('status', '--porcelain');
    expect((await project.run()).stdout).toContain('enbanc commit');

    expect((await project.enbanc('commit')).exitCode).toBe(0);
    expect([changed(project), project.git('log', '-1', '--format=%s')]).toEqual([
      'work.txt',
      'Write the work down',
    ]);
    expect(project.git('status', '--porcelain')).toBe(before);
    expect((await project.enbanc('commit')).stdout).toContain('committed already');
  });

  test('refuses work that has not passed, or is stale', async () => {
    const project = makeProject({ config: ONE_JUDGE });
    await project.run('--check', 'test ! -e work.txt', '--max-iterations', '1');
    expect(await project.enbanc('commit')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('has not passed'),
    });
    project.git('clean', '--force');
    await project.run();
    project.write({ 'work.txt': 'unjudged\n' });
    expect(await project.enbanc('commit')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('stale: work.txt'),
    });
  });

  test('says when a hook refuses, or changes the files, and then runs the checks again', async () => {
    const project = makeProject({ config: ONE_JUDGE });
    await project.run('--check', '! grep -qs broken work.txt');
    addHook(project, 'pre-commit', 'echo not today; exit 1');
    expect(await project.enbanc('commit')).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('not today'),
    });

    addHook(project, 'pre-commit', 'echo broken > work.txt; git add work.txt');
    const { exitCode, stdout } = await project.enbanc('commit');
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/Your hooks changed work\.txt[\s\S]*fails on the commit/);
    expect((await project.enbanc('pr')).stderr).toContain('so it is not pushed');
  });

  test('brings a worktree’s result onto the user’s branch, or on a conflict changes nothing', async () => {
    const project = makeProject({ config: ONE_JUDGE });
    await project.run('--worktree');
    project.write({ 'work.txt': 'mine\n', 'README.md': 'edited\n' });
    expect((await project.enbanc('commit')).stderr).toContain('conflicts with your own changes to work.txt');
    expect(project.read('work.txt')).toBe('mine\n');

    project.git('clean', '--force');
    expect((await project.enbanc('commit', '-m', 'Take it')).exitCode).toBe(0);
    expect([changed(project), project.git('status', '--porcelain').trim()]).toEqual([
      'work.txt',
      'M README.md',
    ]);
    await project.enbanc('amend', 'Once more');
    await project.enbanc('commit');
    expect(project.git('log', '--format=%s', '-2').split('\n')).toEqual(['Once more', 'Take it']);
    expect(project.read('work.txt')).toBe('iteration 2\n');
  });

  test.each([
    [['fix(api): stop a crash', 'feat: add b'], 'Fix the retry loop.', 'fix: fix the retry loop'],
    [['net: close sockets', 'db: add an index'], 'Add retries', 'client: add retries'],
    [['Add b.', 'Remove c.'], 'add retries', 'Add retries.'],
    [['add b'], 'parseURL() keeps the port', 'parseURL() keeps the port'],
  ])('follows a log such as %j', (subjects, sentence, expected) => {
    expect(inStyleOf(subjects, sentence, ['src/client/retry.js'])).toBe(expected);
  });
});

test('amend reaches every role, and has the whole change judged again, also after a commit', async () => {
  const actor = (turn) => turn.write(`${turn.iteration}.txt`, `number ${turn.iteration}\n`) ?? 'Done.';
  const project = makeProject({ config: ONE_JUDGE, cast: { actor } });
  await project.run('--max-iterations', '1');
  await project.enbanc('commit');

  expect((await project.enbanc('amend', 'Add a second file')).exitCode).toBe(0);
  for (const role of ['actor', 'standard', 'meta'])
    expect(project.calls(role)[1].brief).toContain('Add a second file');
  expect(project.calls('standard')[1].brief).toMatch(/\+number 1[\s\S]*\+number 2/);
  expect(await project.status()).toMatchObject({ outcome: 'accepted', iteration: 2, commit: null });
  expect((await project.status()).warnings.join()).not.toContain('HEAD has moved');
});

test('pr pushes just the commit, with the brief as its body, and updates the pull request after an amendment', async () => {
  const { github, project } = await makeOnGitHub();
  await project.run();
  expect((await project.enbanc('pr')).stderr).toContain('not committed yet');
  await project.enbanc('commit');
  const commit = project.git('rev-parse', 'HEAD');
  project.git('commit', '--quiet', '--allow-empty', '--message', 'Later');

  expect((await project.enbanc('pr', '--draft')).exitCode).toBe(0);
  expect(github.pulls).toMatchObject([{ title: 'Write the work down', draft: true, sha: commit }]);
  expect(github.pulls[0].body).toContain('standard');
  project.git('reset', '--quiet', commit);
  await project.enbanc('amend', 'Write more');
  await project.enbanc('commit');
  expect((await project.enbanc('pr')).stdout).toContain('updated');
  expect(github.pulls).toMatchObject([{ body: expect.stringContaining('Write more') }]);
  expect(github.tipOf(github.pulls[0].branch)).toBe(project.git('rev-parse', 'HEAD'));
});

test('pr sends no commit that the user has taken back, and none that holds unjudged work', async () => {
  const { github, project } = await makeOnGitHub();
  project.write({ 'private.txt': 'mine\n' });
  await project.run();
  await project.enbanc('commit');
  project.git('reset', '--quiet', 'HEAD~');
  expect((await project.enbanc('pr')).stderr).toContain('not committed yet');

  project.commit('Everything');
  expect((await project.enbanc('pr')).stderr).toMatch(/nobody judged: \w{7} Everything/);
  expect(github.pulls).toEqual([]);
  project.git('rm', '--quiet', '--cached', 'private.txt');
  project.git('commit', '--quiet', '--amend', '--message', 'By hand');
  expect((await project.enbanc('pr')).exitCode).toBe(0);
});

test('amend refuses to work on another branch’s files', async () => {
  const project = makeProject({ config: ONE_JUDGE });
  await project.run();
  project.commit('Keep');
  project.git('switch', '--quiet', '--create', 'other', 'HEAD~');
  expect((await project.enbanc('amend', 'More')).stderr).toContain('Switch back first');
});

test('review --pr takes its config from the base, keeps the token from the checks, and posts one review', async () => {
  const standard = (turn) =>
    turn.verdict(0.4, { findings: [{ text: 'Wrong.', blocking: true, file: 'b.txt', line: 1 }] });
  const config = { ...ONE_JUDGE, checks: ['test -z "$GH_TOKEN"'] };
  const { github, project } = await makeOnGitHub({ config, cast: { standard } });
  const marker = join(project.stage, 'their-check-ran');
  project.git('switch', '--quiet', '--create', 'theirs');
  project.write({ 'b.txt': 'b\n', 'enbanc.toml': `checks = ["touch ${marker}"]\n` });
  project.git('add', '--all');
  project.git('commit', '--quiet', '--message', 'Theirs');
  project.git('push', '--quiet', 'origin', 'theirs');
  github.addPull({ branch: 'theirs', title: 'Add b' });

  const { exitCode, stdout } = await project.enbanc('review', '--pr', '1', '--post');
  expect([exitCode, existsSync(marker)]).toEqual([1, false]);
  expect(stdout).toContain('green: test -z');
  expect((await project.enbanc('report', '--post', '--pr', '2')).exitCode).toBe(2);
  expect((await project.enbanc('report', '--post', '--pr', '1')).exitCode).toBe(0);
  expect(github.reviews()).toHaveLength(1);
  expect(github.comments).toMatchObject([{ path: 'b.txt', line: 1 }]);
});
