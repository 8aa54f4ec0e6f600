import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeTriadProject } from '../protocols/triad/project.ts';
import { makeSprint, task } from '../protocols/triforge/project.ts';
import { makeTrioProject } from '../protocols/trio/project.ts';
import { makeProject } from '../support/project.ts';

const questionOf = async (project) => (await project.status()).questions[0];

describe('a green check', () => {
  const usesLib = ['--check', 'test ! -e work.txt || test -e lib/new.js'];

  test('that rests on an ignored file goes back once with its name, and is then a question', async () => {
    const project = makeProject({
      files: { '.gitignore': 'lib/\n' },
      cast: { actor: (turn) => void turn.write('lib/new.js', 'export {};\n') },
    });
    expect((await project.run(...usesLib)).exitCode).toBe(3);
    expect(project.calls('actor')[1].brief).toContain('fails without lib/new.js');
    expect(await questionOf(project)).toMatchObject({ kind: 'undelivered' });
  });

  test('passes once the author has made git see the file', async () => {
    const project = makeProject({
      files: { '.gitignore': 'lib/\n' },
      cast: {
        actor: (turn) => void (turn.call === 1 ? turn.write('lib/new.js', '') : turn.write('.gitignore', '')),
      },
    });
    expect((await project.run(...usesLib)).exitCode).toBe(0);
    expect((await project.status()).gates.map(({ passed }) => passed)).toEqual([false, true]);
  });

  test('may rest on output that the project’s build makes again', async () => {
    const project = makeProject({
      files: {
        '.gitignore': 'dist/\n',
        'package.json': JSON.stringify({ scripts: { build: 'mkdir -p dist && cp work.txt dist/' } }),
      },
      cast: { actor: (turn) => void turn.sh('echo 1 > work.txt && mkdir dist && cp work.txt dist/') },
    });
    const { exitCode } = await project.run('--check', 'test ! -e work.txt || test -e dist/work.txt');
    expect([exitCode, project.calls('actor').length]).toEqual([0, 1]);
  });
});

describe('checks', () => {
  test('of the config run from the root, and a --check where it was typed, with no GIT_DIR', async () => {
    const files = { 'app/here.txt': '' };
    const project = makeProject({ files, config: { checks: ['test -e README.md && test -z "$GIT_DIR"'] } });
    const inApp = {
      cwd: join(project.dir, 'app'),
      env: { ...project.env, GIT_DIR: join(project.dir, '.git') },
    };
    expect((await project.enbancWith(inApp, 'run', 'Write')).exitCode).toBe(0);

    project.write({ 'app/work.txt': null });
    expect((await project.enbancWith(inApp, 'run', 'Write', '--check', 'test -e here.txt')).exitCode).toBe(0);
    expect((await project.enbanc('report')).stdout).toMatch(/test -e here\.txt.*app|app.*test -e here\.txt/s);
  });

  test('that cannot start are a question before any turn, also headless', async () => {
    const project = makeProject();
    expect((await project.run('--check', 'no-such-runner test | tail -5')).exitCode).toBe(3);
    expect(await questionOf(project)).toMatchObject({
      kind: 'baseline',
      text: expect.stringContaining('cannot start'),
    });
    expect(project.calls()).toEqual([]);
  });

  test('are proposed for a headless run, and a pass without any says so', async () => {
    const project = makeProject({ files: { Makefile: 'test:\n\t@false\n' } });
    expect((await project.json('run', 'Write', '--dry-run')).plan.checks).toEqual(['make test']);
    expect((await project.run('--no-checks')).exitCode).toBe(0);
    expect(await project.status()).toMatchObject({
      checks: [],
      warnings: expect.arrayContaining([expect.stringContaining('No checks')]),
    });
  });
});

describe('the user’s files', () => {
  test('that were ignored at the start reach no brief or snapshot when .gitignore goes', async () => {
    const project = makeProject({
      files: { '.gitignore': '.env\n' },
      cast: {
        actor: (turn) => void turn.sh('rm -f .gitignore'),
        judge: (turn) => void turn.sh('test ! -e .env'),
      },
    });
    project.write({ '.env': 'TOKEN=hunter2\n' });
    const before = project.git('count-objects');
    expect((await project.run('--check', 'test -e .env')).exitCode).toBe(0);

    expect(project.calls().filter(({ brief }) => brief.includes('hunter2'))).toEqual([]);
    expect(() => project.inSnapshot(project.snapshots('iteration-1')[0], '.env')).toThrow(/\.env/);
    expect([project.git('count-objects'), project.git('for-each-ref', 'refs/enbanc')]).toEqual([before, '']);
  });

  test('that were ignored, and that an author removes, are named with a command that restores them', async () => {
    const project = makeProject({
      files: { '.gitignore': 'notes/\n' },
      cast: { actor: (turn) => void turn.sh('rm -r notes') },
    });
    project.write({ 'notes/plan.md': 'mine\n' });
    const { stdout } = await project.run();
    await project.enbanc(.../enbanc (restore \w+ notes\S*)/.exec(stdout)[1].split(' '));
    expect(project.read('notes/plan.md')).toBe('mine\n');
  });

  test('come back from a snapshot after a rewritten history and a gc, and what they replace is kept', async () => {
    const project = makeProject();
    await project.run();
    project.write({ 'work.txt': 'by hand\n', 'README.md': 'other\n' });
    project.git('commit', '--quiet', '--all', '--amend', '--message', 'Rewritten');
    project.git('reflog', 'expire', '--expire=now', '--all');
    project.git('gc', '--quiet', '--prune=now');

    const { kept_in } = await project.json('restore', '1', 'work.txt', 'README.md');
    expect(['work.txt', 'README.md'].map(project.read)).toEqual(['iteration 1\n', '# Sample\n']);
    await project.enbanc('restore', kept_in, 'work.txt');
    expect(project.read('work.txt')).toBe('by hand\n');
    expect(await project.enbanc('restore', 'base', 'work.txt')).toMatchObject({ exitCode: 2 });
  });
});

test.each([
  ['a colleague’s commit', 'git rebase -q main', false],
  [
    'the author’s own commit on main',
    'git switch -q main && echo OWN > own.js && git add own.js && git commit -qm own && git switch -q - && git rebase -q main',
    true,
  ],
])('of %s that is merged during the run, only the author’s is judged', async (_, line, hasOwn) => {
  const identity =
    'export GIT_AUTHOR_NAME=A GIT_AUTHOR_EMAIL=a@example.com GIT_COMMITTER_NAME=A GIT_COMMITTER_EMAIL=a@example.com';
  const project = makeProject({
    cast: { actor: `(turn) => void turn.sh(${JSON.stringify(`${identity}; ${line}`)})` },
  });
  project.git('branch', 'feature');
  project.write({ 'other.js': 'COLLEAGUE\n' });
  project.commit('From a colleague');
  project.git('switch', '--quiet', 'feature');

  expect((await project.run()).exitCode).toBe(0);
  const [{ brief }] = project.calls('standard');
  expect([brief.includes('COLLEAGUE'), brief.includes('+OWN')]).toEqual([false, hasOwn]);
});

describe('a protocol that commits', () => {
  function addHook(project, name, script) {
    project.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(project.dir, '.git/hooks', name), 0o755);
  }

  test('refuses to start during a merge', async () => {
    const project = makeTrioProject();
    project.write({ '.git/MERGE_HEAD': `${project.git('rev-parse', 'HEAD')}\n` });
    expect(await project.run()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('merge') });
  });

  test('sends back files that a hook refuses, and runs no hook for an interim commit', async () => {
    const project = makeTriadProject();
    addHook(
      project,
      'pre-commit',
      'echo run >> .git/ran; ! grep -x "iteration 1" src/work.txt || { echo LINT FAILS; exit 1; }',
    );
    await project.run();

    expect(await questionOf(project)).toMatchObject({ kind: 'human-gate' });
    expect(project.calls('worker')[1].brief).toContain('LINT FAILS');
    expect(project.git('show', 'HEAD:src/work.txt')).toContain('iteration 2');
    // The refusal, the work and the plan.
    expect(readFileSync(join(project.dir, '.git/ran'), 'utf8')).toBe('run\n'.repeat(3));
  });

  test('asks for another subject when a hook refuses it, and leaves the operator’s work out', async () => {
    const project = makeSprint([task('T1')]);
    addHook(project, 'commit-msg', 'grep -q "^feat: " "$1"');
    project.write({ 'draft.txt': 'mine\n' });
    await project.run('--quick');
    await project.answer('go-on');
    expect(project.question()).toMatchObject({ kind: 'commit', text: expect.stringContaining('lease(T1)') });

    expect((await project.answer('subject', '--text', 'feat: write T1')).exitCode).toBe(0);
    expect(project.gained()).toEqual(['feat: write T1']);
    expect(project.git('ls-tree', '--name-only', 'main')).not.toContain('draft.txt');
    expect(existsSync(join(project.dir, 'draft.txt'))).toBe(true);
  });
});
