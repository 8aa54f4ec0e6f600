import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

function takeAsPrinted(project, output) {
  const [command] = output.match(/cd \S+ && git .*/);
  execSync(command, { cwd: project.stage, env: project.env, stdio: 'pipe' });
}

test('two runs share a repository at once, leave the user’s state alone, and both results can be taken', async () => {
  const project = makeProject({
    files: { '.gitignore': 'node_modules/\n' },
    cast: {
      actor: async (turn) => {
        const name = turn.brief.includes('Write left') ? 'left.txt' : 'right.txt';
        turn.write(name, ['README.md', 'notes.txt', 'node_modules/x.js'].map(turn.read).join(' '));
        await turn.cue('both');
        return `Wrote ${name}.`;
      },
    },
  });
  project.write({ 'README.md': 'stashed' });
  project.git('stash');
  project.write({ 'README.md': 'staged' });
  project.git('add', 'README.md');
  project.write({ 'README.md': 'unstaged', 'notes.txt': 'untracked', 'node_modules/x.js': 'ignored' });
  const state = () => [
    readFileSync(join(project.dir, '.git/index')),
    project.read('.git/HEAD'),
    project.git('for-each-ref', 'refs/heads/main', 'refs/stash'),
    project.git('--no-optional-locks', 'status', '--porcelain', '--ignored'),
  ];
  const before = state();

  const running = ['Write left', 'Write right'].map((task) => project.enbanc('run', task, '--worktree'));
  await project.untilCalls('actor', 2);
  project.cue('both');
  const runs = await Promise.all(running);
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  expect(state()).toEqual(before);

  for (const { stdout } of runs) takeAsPrinted(project, stdout);
  expect(project.read('left.txt')).toBe('unstaged untracked ignored');
  expect(project.read('right.txt')).toBe('unstaged untracked ignored');
});

test('a run from a subfolder of a clean checkout works in that subfolder, and its result merges', async () => {
  const project = makeProject({ files: { 'app/index.js': '' } });
  const { stdout } = await project.enbancWith(
    { cwd: join(project.dir, 'app') },
    'run',
    'Write',
    '--worktree',
  );
  expect(existsSync(join(project.dir, 'app/work.txt'))).toBe(false);
  takeAsPrinted(project, stdout);
  expect(project.git('show', 'main:app/work.txt')).toBe('iteration 1');
});

test('after a rewind the branch has the new result, and the old one in its history', async () => {
  const project = makeProject({ cast: { judge: (turn) => turn.verdict(turn.iteration === 1 ? 0.3 : 0.9) } });
  await project.run('--worktree');
  await project.enbanc('rewind', '1');
  await project.enbanc('override', 'pass', '--reason', 'The first was better');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  const branch = `enbanc/${(await project.status()).id}`;
  expect(project.git('show', `${branch}:work.txt`, `${branch}^:work.txt`)).toBe('iteration 1\niteration 2');
});

test('a setup that fails leaves no run, branch or worktree', async () => {
  const project = makeProject({ config: { workspace: { setup: 'echo no network; false' } } });
  const { exitCode, stderr } = await project.run('--worktree');
  expect(exitCode).not.toBe(0);
  expect(stderr).toContain('no network');
  expect(project.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(await project.json('list')).toEqual([]);
});
