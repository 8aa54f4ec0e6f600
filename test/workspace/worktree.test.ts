import { execSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { createWorktree } from '../../src/workspace/worktree/create.ts';
import { commitResult } from '../../src/workspace/worktree/result.ts';
import { takingInstructions } from '../../src/workspace/worktree/taking.ts';
import { makeFolder, makeRepository, openFolder } from '../support/repository.ts';

const BRANCH = 'enbanc/run';
const FILES = {
  'a.txt': 'one\n',
  'b.txt': 'two\n',
  'sub/c.txt': 'three\n',
  '.gitignore': 'node_modules/\n.env\n',
};

beforeEach(() => {
  vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
});

async function start(user, dependencies = {}, path = join(makeFolder(), 'run')) {
  const worktree = await createWorktree({
    root: user.dir,
    path,
    branch: BRANCH,
    dependencies: { copy: [], setup: null, ...dependencies },
  });
  const instructions = takingInstructions({ path, worktree });
  return {
    ...openFolder(path),
    worktree,
    instructions,
    finish: () => commitResult({ path, worktree, message: 'Do the task' }),
    take() {
      const commands = instructions.filter((line) => line.startsWith('  '));
      execSync(commands.join('\n'), { cwd: makeFolder(), stdio: 'pipe' });
    },
  };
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
    expect(run.git('status', '--porcelain', '--branch')).toBe(`## ${BRANCH}`);
    expect(run.read('sub/c.txt')).toBe('three\n');
  });

  test('holds the uncommitted work as one commit, and leaves the user’s state as it was', async () => {
    const user = withWorkOfEveryKind();
    const before = stateOf(user);
    const run = await start(user);
    expect(run.read('a.txt')).toBe('staged\nunstaged\n');
    expect(run.git('diff', '--name-status', '-z', 'main', BRANCH)).toBe(
      'A\0.env\0M\0a.txt\0D\0b.txt\0A\0新 しい\n.bin\0',
    );
    expect(run.git('rev-list', `main..${BRANCH}`)).toBe(run.worktree.startCommit);
    expect(run.git('status', '--porcelain')).toBe('');
    expect(stateOf(user)).toEqual(before);
  });

  test('gets copies of the dependencies, and no link that leads back', async () => {
    const user = makeRepository(FILES);
    user.write({ 'node_modules/x/index.js': 'x', '.env': 'KEY=1' });
    symlinkSync(join(user.dir, 'sub'), join(user.dir, 'node_modules/own'));
    const run = await start(user, { copy: ['.env'] });
    expect(run.read('.env')).toBe('KEY=1');
    expect(lstatSync(join(run.dir, 'node_modules/x/index.js')).nlink).toBe(1);
    expect(readlinkSync(join(run.dir, 'node_modules/own'))).toBe('../sub');
    expect(run.worktree.startCommit).toBe(run.worktree.originCommit);
  });

  test('keeps what a setup installs, and not what it rewrites', async () => {
    const setup = async (cwd) => openFolder(cwd).write({ 'node_modules/made': 'made', 'a.txt': 'rewritten' });
    const run = await start(makeRepository(FILES), { setup });
    expect([run.read('node_modules/made'), run.read('a.txt')]).toEqual(['made', 'one\n']);
  });

  test('leaves nothing behind when the setup fails', async () => {
    const user = makeRepository(FILES);
    const path = join(makeFolder(), 'run');
    await expect(start(user, { setup: () => Promise.reject(new Error('no network')) }, path)).rejects.toThrow(
      'no network',
    );
    expect(existsSync(path)).toBe(false);
    expect(user.git('branch', '--format=%(refname:short)')).toBe('main');
    expect(user.git('worktree', 'list')).not.toContain(path);
  });

  test('takes over neither a branch nor a folder that exists', async () => {
    const user = makeRepository(FILES);
    await expect(start(user, {}, join(user.dir, 'sub'))).rejects.toThrow('which exists');
    user.git('branch', BRANCH);
    await expect(start(user)).rejects.toThrow('already exists');
    expect(user.git('rev-parse', BRANCH)).toBe(user.git('rev-parse', 'main'));
    expect(user.read('sub/c.txt')).toBe('three\n');
  });

  test('can be made beside others that are being made', async () => {
    const { dir: root } = withWorkOfEveryKind();
    const paths = Array.from({ length: 8 }, () => join(makeFolder(), 'run'));
    const dependencies = { copy: [], setup: null };
    await Promise.all(
      paths.map((path, place) => createWorktree({ root, path, branch: `enbanc/${place}`, dependencies })),
    );
    for (const path of paths) expect(openFolder(path).read('a.txt')).toBe('staged\nunstaged\n');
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
    expect(user.git('diff', '--name-status', 'main', BRANCH)).toBe('A\tnew/e.txt');
  });

  test('has the files of submodules, and says that changes to them stay behind', async () => {
    const user = makeRepository(FILES);
    addSubmodule(user);
    user.write({ 'lib/lib.txt': 'edited\n' });
    const run = await start(user);
    expect(run.read('lib/lib.txt')).toBe('edited\n');
    run.write({ 'a.txt': 'result\n' });
    await run.finish();
    expect(user.git('diff', '--name-only', 'main', BRANCH)).toBe('a.txt');
    expect(run.instructions.at(-1)).toContain(join(run.dir, 'lib'));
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
    expect(user.git('log', '--format=%H %an %s', `main..${BRANCH}`)).toBe(`${commit} Ada Do the task`);
    expect(user.git('show', `${BRANCH}:go.bat`)).toBe('go\nnow');
    expect(run.git('status', '--porcelain')).toBe('');
  });

  test('is null when the files are as at the start, and an earlier result stays in the history', async () => {
    const run = await start(makeRepository(FILES));
    expect(await run.finish()).toBeNull();
    run.write({ 'a.txt': 'result\n' });
    const first = await run.finish();
    run.write({ 'a.txt': 'one\n' });
    expect(await run.finish()).toBeNull();
    expect(run.git('rev-parse', `${BRANCH}^`)).toBe(first);
    expect(run.git('diff', 'main', BRANCH)).toBe('');
  });

  test.each([
    ['commits on the branch', ['status']],
    ['commits on another branch', ['switch', '--create', 'own']],
    ['commits on no branch', ['switch', '--detach']],
    ['renames the branch', ['branch', '--move', 'own']],
    ['undoes the start commit', ['reset', '--soft', 'HEAD^']],
  ])('is whole, and follows the start, when an agent %s', async (_, command) => {
    const run = await start(withWorkOfEveryKind());
    run.git(...command);
    run.write({ 'first.txt': '1\n' });
    run.commit('By the agent');
    run.write({ 'second.txt': '2\n' });
    const commit = await run.finish();
    expect(await run.finish()).toBe(commit);
    expect(run.git('diff', '--name-only', run.worktree.startCommit, BRANCH)).toBe('first.txt\nsecond.txt');
    expect(run.git('rev-list', BRANCH)).toContain(run.worktree.startCommit);
    expect(run.git('log', '--format=%s', BRANCH)).toContain('By the agent');
  });

  test('has edits that the index hides, and the files of a repository that an agent made', async () => {
    const run = await start(makeRepository(FILES));
    run.git('update-index', '--assume-unchanged', 'a.txt');
    run.write({ 'a.txt': 'hidden\n' });
    makeRepository({ 'main.rs': 'fn main() {}\n' }, join(run.dir, 'crate'));
    await run.finish();
    expect(run.git('diff', '--name-only', 'main', BRANCH)).toBe('a.txt\ncrate/main.rs');
  });

  test('is never committed to a repository above a worktree that lost its .git', async () => {
    const above = makeRepository(FILES);
    const run = await start(makeRepository(FILES), {}, join(above.dir, 'run'));
    run.write({ '.git': null });
    await expect(run.finish()).rejects.toThrow('no longer a linked worktree');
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
    user.commit('All');
    expect(user.git('diff', 'main', BRANCH)).toBe('');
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
