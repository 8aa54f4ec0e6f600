import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const NODE_PROJECT = {
  '.gitignore': 'node_modules\n',
  'package.json': '{"name": "sample", "dependencies": {"local": "file:./local"}}',
  'local/package.json': '{"name": "local", "version": "1.0.0"}',
};

test.each([
  ['npm ci', (turn) => void turn.sh('test -f node_modules/precious.txt && npm ci --offline --no-audit')],
  [
    'git stash',
    (turn) => void turn.sh('git stash clear; git -c user.name=J -c user.email=j@example.com stash -u'),
  ],
  ['rm -rf', (turn) => void turn.sh('rm -rf node_modules/* ./* .git')],
])(
  'a judge that runs %s leaves the checkout, the stash and node_modules whole',
  async (line, adversarial) => {
    const project = makeProject({ files: NODE_PROJECT, cast: { adversarial } });
    execaSync('npm', ['install', '--offline', '--no-audit'], {
      cwd: project.dir,
      env: project.env,
      extendEnv: false,
    });
    project.commit('Lock');
    project.write({ 'README.md': 'stashed\n' });
    project.git('stash');
    project.write({ 'staged.txt': 'staged\n', 'node_modules/precious.txt': 'only here\n' });
    project.git('add', 'staged.txt');
    const gitState = () =>
      ['stash list', 'rev-parse HEAD', 'ls-files --stage', 'branch'].map((args) =>
        project.git(...args.split(' ')),
      );
    const before = gitState();

    const { exitCode } = await project.run();

    // The other two take the candidate away, which voids the review.
    expect(exitCode).toBe(line === 'npm ci' ? 0 : 4);
    expect(project.events('turn.failed').every(({ failure }) => failure.kind === 'altered-candidate')).toBe(
      true,
    );
    expect(gitState()).toEqual(before);
    expect(project.read('node_modules/precious.txt')).toBe('only here\n');
    expect(project.read('work.txt')).toBe('iteration 1\n');
    expect(project.read('local/package.json')).toBe(NODE_PROJECT['local/package.json']);
  },
);

test('a judge may add probes, and one that edits the work reviews a fresh copy again', async () => {
  const project = makeProject({
    cast: {
      standard: (turn) => turn.write('probe.txt', 'a probe'),
      adversarial: (turn) => {
        if (turn.call === 1) turn.write('work.txt', 'mended by the judge');
        return turn.verdict(0.9, { feedback_summary: turn.read('work.txt') });
      },
    },
  });

  expect((await project.run()).exitCode).toBe(0);
  expect(project.calls('standard')).toHaveLength(1);
  expect(project.calls('adversarial')[1].brief).toMatch(/review is void.*work\.txt/);
  expect(project.events('turn.finished').find(({ role }) => role === 'adversarial').review.summary).toBe(
    'iteration 1\n',
  );
  expect(existsSync(join(project.dir, 'probe.txt'))).toBe(false);
});

test('a judge may run a check that rewrites a file', async () => {
  const project = makeProject({
    files: { 'stamp.txt': '0\n' },
    cast: { judge: (turn) => void turn.sh('date +%N > stamp.txt') },
  });

  expect((await project.run('--check', 'date +%N > stamp.txt')).exitCode).toBe(0);
  expect(project.events('turn.failed')).toEqual([]);
});

test('judges work apart, each at a stable path that is gone afterwards, and see no other review', async () => {
  const project = makeProject({ cast: { judge: (turn) => turn.verdict(turn.iteration === 1 ? 0.3 : 0.9) } });
  await project.run();

  const [first, second] = project.calls('standard');
  expect(second.cwd).toBe(first.cwd);
  expect(new Set(project.calls().map(({ cwd }) => cwd)).size).toBe(4);
  expect(second.brief).not.toMatch(/gives 0\.\d/);
  expect(project.calls('actor')[1].brief).toContain('adversarial gives 0.3');
  expect(existsSync(first.cwd)).toBe(false);
});

test('a run started in a subfolder has its roles and checks work there', async () => {
  const project = makeProject({ cast: { judge: (turn) => void turn.read('work.txt') } });
  const cwd = join(project.dir, 'packages/new');
  mkdirSync(cwd, { recursive: true });

  const { exitCode } = await project.enbancWith({ cwd }, 'run', 'task', '--check', 'test -f ../../README.md');
  expect(exitCode).toBe(0);
  expect(project.read('packages/new/work.txt')).toBe('iteration 1\n');
});

test('a file edited while the gate waits makes the reviews stale, and only they run again', async () => {
  const project = makeProject();
  await project.run('--pause-on', 'gate');
  project.write({ 'work.txt': 'edited by hand\n' });
  await project.enbanc('override', 'pass', '--reason', 'fine as it was');

  // The override was for other files, so the new gate waits.
  expect((await project.enbanc('resume')).exitCode).toBe(3);
  expect(project.calls('actor')).toHaveLength(1);
  expect(project.calls('standard')[1].brief).toContain('+edited by hand');
  await project.enbanc('continue');
  await project.enbanc('resume');
  expect(await project.status()).toMatchObject({ outcome: 'accepted', iteration: 1 });
});

test('resume judges a finished run again if its files have changed, and otherwise starts nothing', async () => {
  const project = makeProject({
    cast: { judge: (turn) => turn.verdict(turn.read('work.txt').includes('typo') ? 0.2 : 0.9) },
  });
  await project.run('--max-iterations', '1');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(project.calls()).toHaveLength(4);

  project.write({ 'work.txt': 'a typo\n' });
  expect((await project.enbanc('resume')).exitCode).toBe(1);
  expect(project.calls('actor')).toHaveLength(1);
});

test('files that never stop changing become a question, not an endless review', async () => {
  const project = makeProject({
    cast: { meta: (turn) => turn.write(`${process.env.CHECKOUT}/server.log`, String(turn.call)) },
  });
  const env = { ...project.env, CHECKOUT: project.dir };

  expect((await project.enbancWith({ env }, 'run', 'task', '--no-sandbox')).exitCode).toBe(3);
  expect((await project.status()).questions).toMatchObject([
    { kind: 'unsettled', text: expect.stringContaining('server.log') },
  ]);
});

test('a set-up command that fails stops the run with its output, and resume tries again', async () => {
  const project = makeProject({
    config: { workspace: { setup: 'test -f "$HOME/cue-mended" || { echo no registry; exit 1; }' } },
  });
  const { exitCode, stdout } = await project.run();
  expect(exitCode).toBe(4);
  expect(stdout).toMatch(/workspace\.setup.*failed[\s\S]*no registry/);

  project.cue('mended');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(project.calls('actor')).toHaveLength(1);
});
