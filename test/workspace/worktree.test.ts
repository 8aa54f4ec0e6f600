import { execSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createWorktree } from '../../src/workspace/worktrees/create.ts';
import { takingInstructions } from '../../src/workspace/worktrees/taking.ts';
import { makeFolder, makeRepository, openFolder } from '../support/repository.ts';
import { checkoutOf } from './fixtures.ts';
import { openRun } from './open-run.ts';

const FILES = {
  'a.txt': 'one\n',
  'b.txt': 'two\n',
  'sub/c.txt': 'three\n',
  '.gitignore': 'node_modules/\n.env\n',
};

async function start(user, workspace = {}, home = undefined) {
  const run = await openRun(user, { inWorktree: true, settings: { workspace }, home });
  const { worktree, repository } = run.state.plan;
  let patch = null;
  return {
    ...openFolder(repository.root),
    worktree,
    branch: worktree.branch,
    /** Returns the branch's tip, or null when its files are as at the start. */
    async finish() {
      patch = (await run.workspace.deliver('accepted')).patch ?? null;
      return user.git('diff', '--stat', worktree.startCommit, worktree.branch)
        ? user.git('rev-parse', worktree.branch)
        : null;
    },
    take() {
      const commands = takingInstructions({ ...worktree, patch }).filter((line) => line.startsWith('  '));
      execSync(commands.join('\n'), { cwd: makeFolder(), stdio: 'pipe' });
    },
  };
}

function create(user, path, branch) {
  const commit = user.git('rev-parse', 'HEAD');
  return createWorktree({
    checkout: checkoutOf(user.dir),
    path,
    branch,
    commit,
    wishes: { copy: [], setup: null },
  });
}

function withWorkOfEveryKind(user = makeRepository(FILES)) {
  user.write({ 'a.txt': 'stashed\n' });
  user.git('stash');
  user.write({ 'a.txt': 'staged\n', '.env': 'added by force\n' });
  user.git('add', '--force', 'a.txt', '.env');
  user.write({ 'a.txt': 'staged\nunstaged\n', 'b.txt': null, '新 しい\n.bin': Uint8Array.of(0, 255) });
  return user;
}

function stateOf(user) {
  return {
    index: readFileSync(join(user.dir, '.git/index')),
    head: user.read('.git/HEAD'),
    refs: user.git('for-each-ref', 'refs/heads/main', 'refs/stash'),
    files: user.git('--no-optional-locks', 'status', '--porcelain', '--ignored'),
  };
}

function addSubmodule(user) {
  const library = makeRepository({ 'lib.txt': 'library\n' });
  user.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'lib');
  user.commit('Add a library');
}

describe('a new worktree', () => {
  test('of a clean checkout starts at HEAD', async () => {
    const user = makeRepository(FILES);
    const run = await start(user);
    expect(run.worktree.startCommit).toBe(user.git('rev-parse', 'HEAD'));
    expect(run.git('status', '--porcelain', '--branch')).toBe(`## ${run.branch}`);
    expect(run.read('sub/c.txt')).toBe('three\n');
  });

  test('has the uncommitted work as uncommitted, and leaves the user’s state as it was', async () => {
    const user = withWorkOfEveryKind();
    const before = stateOf(user);
    const run = await start(user);
    expect(run.read('a.txt')).toBe('staged\nunstaged\n');
    expect(run.git('status', '--porcelain', '-z')).toBe(' A .env\0 M a.txt\0 D b.txt\0?? 新 しい\n.bin\0');
    expect(run.git('rev-parse', run.branch)).toBe(user.git('rev-parse', 'main'));
    expect(stateOf(user)).toEqual(before);
  });

  test('gets copies of the dependencies, and no link that leads back', async () => {
    const user = makeRepository(FILES);
    user.write({ 'node_modules/x/index.js': 'x', '.env': 'KEY=1' });
    symlinkSync(join(user.dir, 'sub'), join(user.dir, 'node_modules/own'));
    const run = await start(user);
    expect(run.read('.env')).toBe('KEY=1');
    expect(lstatSync(join(run.dir, 'node_modules/x/index.js')).nlink).toBe(1);
    expect(readlinkSync(join(run.dir, 'node_modules/own'))).toBe('../sub');
    expect(run.worktree.startCommit).toBe(run.worktree.originCommit);
  });

  test('keeps what a setup installs, and not what it rewrites', async () => {
    const setup = 'mkdir node_modules; printf made > node_modules/made; echo rewritten > a.txt';
    const run = await start(makeRepository(FILES), { setup });
    expect([run.read('node_modules/made'), run.read('a.txt')]).toEqual(['made', 'one\n']);
  });

  test('leaves nothing behind when the setup fails', async () => {
    const user = makeRepository(FILES);
    const home = makeFolder();
    await expect(start(user, { setup: 'echo no network; false' }, home)).rejects.toThrow('no network');
    expect(['runs', 'worktrees'].flatMap((name) => readdirSync(join(home, name)))).toEqual([]);
    expect(user.git('branch', '--format=%(refname:short)')).toBe('main');
    expect(user.git('worktree', 'list')).not.toContain(home);
  });

  test('takes over neither a branch nor a folder that exists', async () => {
    const user = makeRepository(FILES);
    await expect(create(user, join(user.dir, 'sub'), 'new')).rejects.toThrow('which exists');
    user.git('branch', 'taken');
    await expect(create(user, join(makeFolder(), 'run'), 'taken')).rejects.toThrow('already exists');
    expect(user.git('rev-parse', 'taken')).toBe(user.git('rev-parse', 'main'));
    expect(user.read('sub/c.txt')).toBe('three\n');
  });

  test('can be made beside others that are being made', async () => {
    const user = withWorkOfEveryKind();
    const paths = Array.from({ length: 8 }, () => join(makeFolder(), 'run'));
    await Promise.all(paths.map((path, place) => create(user, path, `enbanc/${place}`)));
    for (const path of paths) expect(openFolder(path).read('a.txt')).toBe('staged\nunstaged\n');
  });

  test('has a local edit under skip-worktree, which no commit gets', async () => {
    const user = makeRepository(FILES);
    user.git('update-index', '--skip-worktree', 'a.txt');
    user.write({ 'a.txt': 'password\n' });
    const run = await start(user);
    expect([run.read('a.txt'), run.git('status', '--porcelain')]).toEqual(['password\n', '']);
    run.write({ 'b.txt': 'result\n' });
    await run.finish();
    expect(user.git('diff', '--name-only', 'main', run.branch)).toBe('b.txt');
  });

  test('starts from the linked worktree that the user is in', async () => {
    const linked = openFolder(join(makeFolder(), 'linked'));
    makeRepository(FILES).git('worktree', 'add', '-b', 'feature', linked.dir);
    linked.write({ 'a.txt': 'feature\n' });
    linked.commit('Feature');
    const run = await start(linked);
    expect(run.worktree).toMatchObject({
      origin: linked.dir,
      startCommit: linked.git('rev-parse', 'feature'),
    });
  });

  test('does not take what a sparse checkout leaves out for deleted', async () => {
    const user = makeRepository({ ...FILES, 'far/d.txt': 'far\n' });
    user.git('sparse-checkout', 'set', 'sub');
    const run = await start(user);
    run.write({ 'new/e.txt': 'new\n' });
    await run.finish();
    expect(user.git('diff', '--name-status', 'main', run.branch)).toBe('A\tnew/e.txt');
  });

  test('has the files of submodules, and the result’s changes to them reach the user’s', async () => {
    const user = makeRepository(FILES);
    addSubmodule(user);
    user.write({ 'lib/lib.txt': 'edited\n' });
    const run = await start(user);
    expect(run.read('lib/lib.txt')).toBe('edited\n');
    expect(run.git('submodule', 'status')).toBe(user.git('submodule', 'status'));
    run.write({ 'a.txt': 'result\n', 'lib/new.txt': 'new\n' });
    await run.finish();
    run.take();
    expect(['a.txt', 'lib/lib.txt', 'lib/new.txt'].map(user.read)).toEqual(['result\n', 'edited\n', 'new\n']);
  });
});

describe('the result', () => {
  test('is committed once, in the user’s name, through filters, with no hook and no signature', async () => {
    const user = makeRepository({ ...FILES, '.gitattributes': '*.bat text eol=crlf\n' });
    const settings = { 'user.name': 'Ada', 'user.email': 'ada@example.com', 'commit.gpgSign': 'true' };
    for (const setting of Object.entries(settings)) user.git('config', ...setting);
    for (const hook of ['pre-commit', 'post-checkout', 'post-index-change', 'reference-transaction']) {
      user.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${user.dir}/hook-ran\n` });
      chmodSync(join(user.dir, '.git/hooks', hook), 0o755);
    }
    const run = await start(user);
    run.write({ 'go.bat': 'go\r\nnow\r\n' });
    const commit = await run.finish();
    expect(await run.finish()).toBe(commit);
    expect(existsSync(join(user.dir, 'hook-ran'))).toBe(false);
    expect(user.git('log', '--format=%H %an %s', `main..${run.branch}`)).toBe(`${commit} Ada Do the task`);
    expect(user.git('show', `${run.branch}:go.bat`)).toBe('go\nnow');
    expect(run.git('status', '--porcelain')).toBe('');
  });

  test('is null when the files are as at the start, and an earlier result stays in the history', async () => {
    const run = await start(makeRepository(FILES));
    expect(await run.finish()).toBeNull();
    run.write({ 'a.txt': 'result\n' });
    const first = await run.finish();
    run.write({ 'a.txt': 'one\n' });
    expect(await run.finish()).toBeNull();
    expect(run.git('rev-parse', `${run.branch}^`)).toBe(first);
    expect(run.git('diff', 'main', run.branch)).toBe('');
  });

  test.each([
    ['commits on the branch', ['status']],
    ['commits on another branch', ['switch', '--create', 'own']],
    ['commits on no branch', ['switch', '--detach']],
    ['renames the branch', ['branch', '--move', 'own']],
    ['undoes the start commit', ['reset', '--soft', 'HEAD^']],
  ])('is whole, and follows the start, when an agent %s', async (_, command) => {
    const user = makeRepository(FILES);
    user.write({ 'b.txt': 'more\n' });
    user.commit('Second');
    const run = await start(user);
    run.git(...command);
    run.write({ 'first.txt': '1\n' });
    run.commit('By the agent');
    run.write({ 'second.txt': '2\n' });
    const commit = await run.finish();
    expect(await run.finish()).toBe(commit);
    expect(run.git('diff', '--name-only', run.worktree.startCommit, run.branch)).toBe(
      'first.txt\nsecond.txt',
    );
    expect(run.git('rev-list', run.branch)).toContain(run.worktree.startCommit);
    expect(run.git('log', '--format=%s', run.branch)).toContain('By the agent');
  });

  test('has the run’s lines of a file that the user had changed too, and nothing of theirs', async () => {
    const lines = '1\n2\n3\n4\n5\n6\n7\n';
    const user = makeRepository({ 'a.txt': lines, 'b.txt': 'b' });
    user.write({ 'a.txt': `mine\n${lines}`, 'b.txt': 'mine', 'notes.txt': 'mine' });
    const run = await start(user);
    run.write({ 'a.txt': `mine\n${lines}result\n` });
    await run.finish();
    expect(user.git('diff', '--name-only', 'main', run.branch)).toBe('a.txt');
    expect(user.git('show', `${run.branch}:a.txt`)).toBe(`${lines}result`);
  });

  test('has edits that the index hides, and the files of a repository that an agent made', async () => {
    const run = await start(makeRepository(FILES));
    run.git('update-index', '--assume-unchanged', 'a.txt');
    run.write({ 'a.txt': 'hidden\n' });
    makeRepository({ 'main.rs': 'fn main() {}\n' }, join(run.dir, 'crate'));
    await run.finish();
    expect(run.git('diff', '--name-only', 'main', run.branch)).toBe('a.txt\ncrate/main.rs');
  });

  test('is never committed to a repository above a worktree that lost its .git', async () => {
    const above = makeRepository(FILES);
    const run = await start(makeRepository(FILES), {}, join(above.dir, 'records'));
    run.write({ '.git': null });
    await expect(run.finish()).rejects.toThrow('no longer a linked worktree');
    expect(above.git('rev-list', '--all', '--count')).toBe('1');
  });
});

describe('the printed commands', () => {
  const RESULT = { 'sub/c.txt': null, 'logo.png': Uint8Array.of(0, 1, 2), 'spaces.txt': 'trailing  \n' };

  test('merge the result into a checkout that was clean, beside work begun since', async () => {
    const user = makeRepository(FILES, join(makeFolder(), "it's $mine"));
    const run = await start(user);
    run.write(RESULT);
    const commit = await run.finish();
    user.write({ 'b.txt': 'begun since\n' });
    run.take();
    expect(user.git('rev-parse', 'main')).toBe(commit);
    expect(user.read('b.txt')).toBe('begun since\n');
  });

  test.each([
    ['is still uncommitted', () => {}],
    ['has been committed since', (user) => user.commit('Mine')],
  ])('add the result to work that %s, whatever the config', async (_, meanwhile) => {
    const user = withWorkOfEveryKind();
    const settings = { 'diff.noprefix': 'true', 'color.ui': 'always', 'apply.whitespace': 'fix' };
    for (const setting of Object.entries(settings)) user.git('config', ...setting);
    const run = await start(user);
    run.write({ ...RESULT, 'a.txt': 'staged\nunstaged\nresult\n' });
    await run.finish();
    meanwhile(user);
    const { index, refs } = stateOf(user);
    run.take();
    expect(stateOf(user)).toMatchObject({ index, refs });
    expect(await checkoutOf(user.dir).currentTree()).toBe(await checkoutOf(run.dir).currentTree());
  });

  test.each([[{}], [{ 'a.txt': 'one\n' }]])(
    'work in a repository with no commit and the files %j',
    async (files) => {
      const user = makeRepository();
      user.write(files);
      const run = await start(user);
      run.write({ 'a.txt': 'result\n' });
      await run.finish();
      run.take();
      expect(user.read('a.txt')).toBe('result\n');
      expect(user.git('status', '--porcelain', '--branch')).toBe('## No commits yet on main\n?? a.txt');
    },
  );
});
