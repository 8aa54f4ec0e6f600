import { chmodSync, existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { makeFolder, makeRepository, openFolder } from '../support/repository.ts';
import { checkoutOf, fingerprint, leaveWorkInProgress, makeCheckout, shell } from './fixtures.ts';

afterEach(() => vi.unstubAllEnvs());

const contents = async (checkout) => {
  const tree = await checkout.currentTree();
  return Object.fromEntries(await checkout.readFiles(tree, [...(await checkout.files(tree)).keys()]));
};

test("a snapshot holds all work in progress and leaves every byte of the user's state alone", async () => {
  const { repository, checkout } = makeCheckout({ '.gitignore': '*.log\n', 'deleted.txt': '' });
  leaveWorkInProgress(repository);
  repository.write({ 'noise.log': '', 'forced.log': 'kept', 'deleted.txt': null });
  repository.git('add', '--force', 'forced.log');
  const before = fingerprint(repository.dir);
  const snapshot = await checkout.snapshot('base');
  expect(await checkout.currentTree()).toBe(snapshot.tree);
  expect(await contents(checkout)).toEqual({
    '.gitignore': '*.log\n',
    'forced.log': 'kept',
    'staged.txt': 'staged, then edited\n',
    'unstaged.txt': 'two\n',
    'untracked.txt': 'new\n',
  });
  expect(fingerprint(repository.dir)).toEqual(before);
});

test('snapshots leave no ref or object in the repository, and outlast a rewritten history and its collection', async () => {
  const { repository, checkout } = makeCheckout({ committed: 'once' });
  const objects = repository.git('count-objects', '-v');
  const snapshots = [];
  for (const text of ['one', 'two']) {
    repository.write({ file: text });
    snapshots.push(await checkout.snapshot('iteration 1: a/../b'));
  }
  expect(repository.git('count-objects', '-v')).toBe(objects);
  expect(repository.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');

  repository.write({ committed: 'rewritten' });
  repository.git('commit', '--amend', '--all', '--no-edit');
  repository.git('reflog', 'expire', '--expire=now', '--all');
  repository.git('gc', '--prune=now');
  const read = (path) => Promise.all(snapshots.map(({ tree }) => checkout.readFile(tree, path)));
  expect([await read('file'), await read('committed')]).toEqual([
    ['one', 'two'],
    ['once', 'once'],
  ]);
});

test('a file that was ignored at the start stays out whatever becomes of the rules, and a new one beside it does not', async () => {
  const { repository, checkout } = makeCheckout({ '.gitignore': '.env\nlib/\nnode_modules\n' });
  repository.write({ '.env': 'KEY', 'lib/old.js': 'old', 'node_modules/a/index.js': '' });
  await checkout.markStart();
  const base = await checkout.snapshot('base');
  repository.write({ '.gitignore': '', 'lib/new.js': 'new' });
  repository.git('add', '--all');
  expect(await contents(checkout)).toEqual({ '.gitignore': '', 'lib/new.js': 'new' });
  await checkout.restore(base.tree);
  expect([repository.read('.env'), repository.read('lib/old.js')]).toEqual(['KEY', 'old']);
});

test.each(['--assume-unchanged', '--skip-worktree'])(
  'a local edit under %s enters no snapshot, and no restore touches it',
  async (flag) => {
    const { repository, checkout } = makeCheckout({ 'config.ini': 'password=changeme' });
    repository.git('update-index', flag, 'config.ini');
    repository.write({ 'config.ini': 'password=mine' });
    await checkout.markStart();
    const base = await checkout.snapshot('base');
    expect(await contents(checkout)).toEqual({ 'config.ini': 'password=changeme' });
    await checkout.restore(base.tree);
    expect(repository.read('config.ini')).toBe('password=mine');
  },
);

test('a huge untracked file is not stored, whether it was there at the start or came later', async () => {
  const { repository, checkout } = makeCheckout({ a: 'a' });
  shell(repository.dir, 'truncate -s 21M old.db');
  await checkout.markStart();
  shell(repository.dir, 'truncate -s 21M new.db');
  expect(await contents(checkout)).toEqual({ a: 'a' });
  expect((await checkout.ignored()).map(({ path }) => path).sort()).toEqual(['new.db', 'old.db']);
});

test('converted line endings are no uncommitted work, and an edit that the index hides is', async () => {
  const { repository, checkout } = makeCheckout();
  repository.git('config', 'core.autocrlf', 'true');
  repository.write({ 'a.txt': 'a\r\n', 'b.txt': 'b\r\n' });
  repository.commit('Start');
  await checkout.markStart();
  repository.git('update-index', '--assume-unchanged', 'b.txt');
  repository.write({ 'a.txt': 'a\r\n', 'b.txt': 'edited\r\n', 'c.txt': '' });
  expect(await checkout.uncommitted()).toEqual({ paths: ['b.txt', 'c.txt'], inSubmodules: [] });
});

test('an empty repository with no commit can be snapshotted twice', async () => {
  const { checkout } = makeCheckout();
  const { tree } = await checkout.snapshot('base');
  expect(await checkout.files(tree)).toEqual(new Map());
  expect(await checkout.currentTree()).toBe(tree);
});

test.each(['--assume-unchanged', '--skip-worktree'])('%s hides no edit', async (flag) => {
  const { repository, checkout } = makeCheckout({ file: 'one' });
  repository.git('update-index', flag, 'file');
  await checkout.currentTree();
  repository.write({ file: 'two' });
  expect(await contents(checkout)).toEqual({ file: 'two' });
});

test('a sparse checkout counts what is on disk, also outside its cone', async () => {
  const { repository, checkout } = makeCheckout({ 'in/a': 'a', 'out/b': 'b', 'out/c': 'c' });
  repository.git('sparse-checkout', 'set', '--sparse-index', 'in');
  repository.write({ 'out/b': 'edited' });
  expect(await contents(checkout)).toEqual({ 'in/a': 'a', 'out/b': 'edited' });
});

test("the user's config, hooks, attributes and environment change nothing", async () => {
  const { repository, checkout } = makeCheckout({ '.gitattributes': '* text=auto filter=up -diff\n' });
  const trap = openFolder(makeFolder());
  const hook = `#!/bin/sh\ntouch ${trap.dir}/ran\nexit 1\n`;
  repository.git('update-index', '--split-index');
  trap.write({
    'reference-transaction': hook,
    config: `[core]\nhooksPath=${trap.dir}\nfsmonitor=${trap.dir}/reference-transaction\nautocrlf=true
      ignoreStat=true\nsplitIndex=true\n[filter "up"]\nclean=tr a-z A-Z\n[commit]\ngpgSign=true
      [user]\nuseConfigOnly=true\n[diff]\nnoprefix=true\nexternal=false\n[color]\nui=always\n`,
  });
  chmodSync(join(trap.dir, 'reference-transaction'), 0o755);
  repository.git('config', 'include.path', join(trap.dir, 'config'));
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(trap.dir, 'config'));
  vi.stubEnv('GIT_DIR', trap.dir);
  vi.stubEnv('GIT_INDEX_FILE', join(trap.dir, 'ran'));
  const base = await checkout.snapshot('base');
  repository.write({ '名.txt': 'lower\r\n' });
  const { tree } = await checkout.snapshot('next');
  expect(await checkout.diff(base.tree, tree)).toContain('+++ b/名.txt\n@@ -0,0 +1 @@\n+lower\r\n');
  expect(existsSync(join(trap.dir, 'ran'))).toBe(false);
});

test('excluded paths and a scratch folder inside the checkout never count', async () => {
  const repository = makeRepository({ 'loop/tracked': '', 'loop.txt': '' });
  repository.write({ 'loop/new': '', 'note-1.md': '', 'notes.md': '', 'deep/note-1.md': '' });
  const checkout = checkoutOf(repository.dir, {
    exclude: ['./loop/', 'note-*.md', 'scratch'],
    scratch: join(repository.dir, 'scratch'),
  });
  expect(await contents(checkout)).toEqual({ 'loop.txt': '', 'notes.md': '', 'deep/note-1.md': '' });
});

test('concurrent snapshots agree, despite a stale lock and a damaged index', async () => {
  const repository = makeRepository({ a: 'a' });
  const scratch = makeFolder();
  await checkoutOf(repository.dir, { scratch }).currentTree();
  const [index] = readdirSync(scratch).filter((name) => name.startsWith('last-'));
  writeFileSync(join(scratch, `${index}.lock`), '');
  writeFileSync(join(scratch, index), 'damaged');
  const checkouts = [1, 2, 3].map(() => checkoutOf(repository.dir, { scratch }));
  const snapshots = await Promise.all(
    [...checkouts, ...checkouts].map((checkout) => checkout.snapshot('base')),
  );
  expect(new Set(snapshots.map(({ tree }) => tree))).toEqual(
    new Set([repository.git('rev-parse', 'HEAD^{tree}')]),
  );
});

test('a linked worktree has its own files, and its snapshots outlast it', async () => {
  const repository = makeRepository({ file: 'main' });
  const linked = openFolder(join(makeFolder(), 'linked'));
  repository.git('worktree', 'add', linked.dir);
  linked.write({ file: 'linked' });
  const checkout = checkoutOf(linked.dir);
  const { tree } = await checkout.snapshot('base');
  repository.git('worktree', 'remove', '--force', linked.dir);
  repository.git('gc', '--prune=now');
  expect(await checkout.readFile(tree, 'file')).toBe('linked');
});

test('a merge in progress is recorded as it stands, and goes on afterwards', async () => {
  const { repository, checkout } = makeCheckout({ file: 'base\n' });
  for (const side of ['theirs', 'ours']) {
    repository.git('switch', '--create', side, 'main');
    repository.write({ file: `${side}\n` });
    repository.commit(side);
  }
  expect(() => repository.git('merge', 'theirs')).toThrow();
  const before = fingerprint(repository.dir);
  const { tree } = await checkout.snapshot('base');
  expect(await checkout.readFile(tree, 'file')).toContain('<<<<<<<');
  expect(fingerprint(repository.dir)).toEqual(before);
});

test('files in submodules and nested repositories count, under their own ignore rules', async () => {
  const library = makeRepository({ 'lib.js': 'one', '.gitignore': 'out\n' });
  const { repository, checkout } = makeCheckout({ a: '' });
  repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'sub');
  const base = await checkout.snapshot('base');
  makeRepository({}, join(repository.dir, 'nested'));
  repository.write({ 'sub/lib.js': 'two', 'sub/out': '', 'nested/new.js': 'new' });
  expect(await checkout.changes(base.tree, await checkout.currentTree())).toMatchObject([
    { path: 'nested/new.js', status: 'added' },
    { path: 'sub/lib.js', status: 'modified' },
  ]);
  await checkout.restore(base.tree);
  expect(repository.read('sub/lib.js')).toBe('one');
  repository.git('submodule', 'deinit', '--force', 'sub');
  repository.write({ 'sub/stray.js': 'unseen by git' });
  expect(await contents(checkout)).toMatchObject({ 'sub/stray.js': 'unseen by git' });
});

test('another worktree of the repository inside the checkout is not part of the work', async () => {
  const { repository, checkout } = makeCheckout({ a: '' });
  repository.git('worktree', 'add', 'trees/other');
  expect(await contents(checkout)).toEqual({ a: '' });
});

test('files, folders and links may take each other’s place', async () => {
  const { repository, checkout } = makeCheckout({ file: '', 'folder/a': '', 'linked/a': '', 'real/a': 'a' });
  await checkout.currentTree();
  repository.write({ file: null, 'file/a': '', folder: null, linked: null });
  repository.write({ folder: '' });
  symlinkSync('real', join(repository.dir, 'linked'));
  expect(await contents(checkout)).toEqual({ 'file/a': '', folder: '', linked: 'real', 'real/a': 'a' });
});

test('a repository with SHA-256 objects works', async () => {
  const repository = openFolder(makeFolder());
  repository.git('init', '--object-format=sha256');
  repository.write({ a: 'a' });
  const checkout = checkoutOf(repository.dir);
  const { tree } = await checkout.snapshot('base');
  expect([tree.length, await checkout.readFile(tree, 'a')]).toEqual([64, 'a']);
});

test('a snapshot is of the files as they are, though another process has stored others in between', async () => {
  const repository = makeRepository({ kept: 'one' });
  const scratch = makeFolder();
  const [host, other] = [checkoutOf(repository.dir, { scratch }), checkoutOf(repository.dir, { scratch })];
  expect(await contents(host)).toEqual({ kept: 'one' });
  repository.write({ added: 'new' });
  await other.currentTree();
  repository.write({ added: null });
  expect(await contents(host)).toEqual({ kept: 'one' });
  repository.write({ kept: null });
  await other.currentTree();
  expect(await contents(host)).toEqual({});
});

test("a store that starts from an earlier run's index has every file as it is now, with no object of that run's", async () => {
  const repository = makeRepository({ 'a/same': 'same', 'a/edited': 'one', 'a/staged': 'one', 'b/gone': '' });
  repository.git('config', 'core.autocrlf', 'true');
  repository.write({ 'b/converted': 'a\r\n' });
  repository.commit('More');
  repository.write({ 'a/staged': 'two' });
  repository.git('add', 'a/staged');
  repository.write({ 'a/staged': 'one', 'c/uncommitted': 'kept' });
  // Only then does git believe the files' times.
  const nextSecond = Math.ceil(Date.now() / 1000) * 1000;
  await expect.poll(Date.now, { timeout: 5000 }).toBeGreaterThan(nextSecond + 50);
  const earlierScratch = makeFolder();
  await checkoutOf(repository.dir, { scratch: earlierScratch }).begin('base');
  shell(repository.dir, 'cp -p a/edited was; printf two > a/edited; touch -r was a/edited; rm was b/gone');

  const checkout = checkoutOf(repository.dir, { earlierScratch });
  const { git, scratch } = await checkout.store();
  const inherited = join(
    scratch,
    readdirSync(scratch).find((name) => name.startsWith('last-')),
  );
  expect(await git.with({ GIT_INDEX_FILE: inherited }).text(['ls-files'])).toBe('a/edited\na/same\nb/gone');
  await checkout.begin('base');
  expect(await contents(checkout)).toEqual({
    'a/edited': 'two',
    'a/same': 'same',
    'a/staged': 'one',
    'b/converted': 'a\r\n',
    'c/uncommitted': 'kept',
  });
  await git.text(['fsck', '--connectivity-only', '--no-dangling']);
});
