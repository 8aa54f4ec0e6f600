import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { startGitHub } from '../../support/github.ts';
import { makeShellQueue, statesOf } from '../../support/shell-queue.ts';

const queue = (project, ...flags) => project.enbanc('queue', 'tasks.md', ...flags);

async function clean(project) {
  const [{ removed, kept }] = (await project.json('clean', '--yes')).runs;
  const kinds = (items) => items.map(({ kind }) => kind).filter((kind) => kind !== 'copies');
  return { removed: kinds(removed), kept: kinds(kept), reasons: kept.map(({ reason }) => reason).join('\n') };
}

test('--list starts nothing, and what cannot be run is refused with exit code 2', async () => {
  const project = makeShellQueue(['T1 First', 'T2 Second (depends on T1)'], {
    files: { 'cycle.md': '- [ ] T1 One (depends on T2)\n- [ ] T2 Two (depends on T1)\n' },
  });
  expect((await queue(project, '--list')).stdout).toMatch(/T1 +First\nT2 +Second.*depends on T1/);
  expect((await project.json('queue', 'tasks.md', '--list')).tasks).toMatchObject([
    { id: 'T1', state: 'pending', ready: true },
    { id: 'T2', depends_on: ['T1'], ready: false },
  ]);

  project.git('switch', '--quiet', '--create', 'mine');
  project.git('commit', '--quiet', '--allow-empty', '--message', 'By hand');
  project.git('switch', '--quiet', 'main');
  for (const [args, message] of [
    [[], 'Name either a checklist or a label'],
    [['cycle.md'], 'cycle.md:1'],
    [['tasks.md', '--only', 'T9'], 'no open task "T9"'],
    [['tasks.md', '--merge', 'absent'], 'no branch or commit "absent"'],
    [['tasks.md', '--merge', 'mine'], 'is of no open task'],
  ]) {
    const { exitCode, stderr } = await project.enbanc('queue', ...args);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  }
  expect(await project.json('list', '--all')).toEqual([]);
});

test('a queue of issues that passes exits with 0, `pr` pushes its commits, and `clean` waits for their merge', async () => {
  const github = await startGitHub();
  onTestFinished(() => github.close());
  const project = makeShellQueue([], { env: github.env });
  github.addRemote(project.dir);
  const labels = ['agent'];
  const first = github.addIssue({ labels, title: 'Add tax' });
  github.addIssue({ labels: ['other'] });
  github.addIssue({ labels, title: 'Show the total', blockedBy: [first] });

  const { exitCode, stderr } = await project.enbanc('queue', '--issues', 'agent');
  expect(exitCode, stderr).toBe(0);
  expect((await project.enbanc('commit')).stderr).toContain('is a commit already');
  const published = await project.enbanc('pr', '--json');
  const [{ branch, body, sha, url }] = github.pulls;
  expect([published.exitCode, JSON.parse(published.stdout)]).toMatchObject([
    0,
    { commit: sha, pull_request: url },
  ]);
  expect(body).toMatch(/1 passed: Add tax.*3 passed: Show the total/s);
  expect(github.git('log', '--reverse', '--format=%B', `main..${branch}`)).toMatch(
    /^Add tax\n\nCloses #1\n.*^Show the total\n\nCloses #3\n/ms,
  );

  expect((await clean(project)).removed).toEqual([]);
  project.git('merge', '--quiet', branch);
  expect(await clean(project)).toMatchObject({
    removed: ['worktree', 'branch', 'snapshots', 'records'],
    kept: [],
  });
});

test('a queue with a failed task exits with 1, and `clean` keeps that task’s work after the others’ is merged', async () => {
  const project = makeShellQueue(['T1 First', 'T2 fails']);
  expect((await queue(project, '--max-iterations', '1')).exitCode).toBe(1);
  const { branch, tasks } = await project.status();
  project.git('merge', '--quiet', branch);

  expect(await clean(project)).toMatchObject({
    removed: ['worktree', 'branch'],
    kept: ['snapshots', 'records'],
    reasons: expect.stringMatching(/snapshots?: T2\.txt\n/),
  });
  expect(await project.enbanc('restore', tasks[1].snapshot, 'T2.txt')).toMatchObject({ exitCode: 0 });
  expect(project.read('T2.txt')).toBe('1\n');
});

test('a queue with a task that waits exits with 3, and `clean` leaves it alone, also once it is stopped', async () => {
  const project = makeShellQueue(['T1 asks', 'T2 fails', 'T3 Third']);
  expect((await queue(project, '--max-iterations', '1')).exitCode).toBe(3);
  const status = await project.status();
  expect(statesOf(status)).toEqual({ T1: 'waiting', T2: 'failed', T3: 'passed' });
  project.git('merge', '--quiet', status.branch);
  const worktrees = project.git('worktree', 'list');

  const whole = (reason) => ({ removed: [], kept: ['run'], reasons: expect.stringContaining(reason) });
  expect(await clean(project)).toEqual(whole('it is unfinished'));
  await project.enbanc('stop');
  expect(await clean(project)).toEqual(whole('it was stopped'));
  expect([project.git('worktree', 'list'), existsSync(status.dir)]).toEqual([worktrees, true]);
});

test('one time limit covers all tasks, ends the command with exit code 5, and can be raised', async () => {
  const project = makeShellQueue(['T1 First', 'T2 Second'], { config: { checks: ['sleep 0.4'] } });
  expect((await queue(project, '--time-limit', '1s')).exitCode).toBe(5);
  expect(statesOf(await project.status()).T2).not.toBe('passed');
  expect((await project.enbanc('resume', '--time-limit', '1h')).exitCode).toBe(0);
  expect(statesOf(await project.status())).toEqual({ T1: 'passed', T2: 'passed' });
});
