import { chmodSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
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

test('snapshots under one label all survive garbage collection', async () => {
  const { repository, checkout } = makeCheckout();
  const snapshots = [];
  for (const text of ['one', 'two']) {
    repository.write({ file: text });
    snapshots.push(await checkout.snapshot('iteration 1: a/../b'));
  }
  repository.git('gc', '--prune=now');
  expect(snapshots.map(({ commit }) => repository.git('show', `${commit}:file`))).toEqual(['one', 'two']);
  expect(repository.git('for-each-ref', '--format=%(refname)')).toMatch(/^(refs\/enbanc\/run-1\/.*\n?){2}$/);
});

test('garbage collection between two looks at the files does no harm', async () => {
  const { repository, checkout } = makeCheckout({ a: '' });
  repository.write({ 'deep/file': 'unreferenced' });
  shell(repository.dir, 'touch -t 202001010000 a deep/file');
  await checkout.currentTree();
  repository.git('gc', '--prune=now');
  const { commit } = await checkout.snapshot('base');
  expect(repository.git('show', `${commit}:deep/file`)).toBe('unreferenced');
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
    exclude: ['./loop/', 'note-*.md'],
    scratch: join(repository.dir, 'scratch'),
  });
  expect(await contents(checkout)).toEqual({ 'loop.txt': '', 'notes.md': '', 'deep/note-1.md': '' });
});

test('concurrent snapshots agree, despite a stale lock and a damaged index', async () => {
  const repository = makeRepository({ a: 'a' });
  const scratch = makeFolder();
  writeFileSync(join(scratch, 'index.lock'), '');
  writeFileSync(join(scratch, 'index'), 'damaged');
  const checkouts = [1, 2, 3].map(() => checkoutOf(repository.dir, { scratch }));
  const snapshots = await Promise.all(
    [...checkouts, ...checkouts].map((checkout) => checkout.snapshot('base')),
  );
  expect(new Set(snapshots.map(({ tree }) => tree))).toEqual(
    new Set([repository.git('rev-parse', 'HEAD^{tree}')]),
  );
});

test('a linked worktree has its own files, and its snapshots are kept by the repository', async () => {
  const repository = makeRepository({ file: 'main' });
  const linked = openFolder(join(makeFolder(), 'linked'));
  repository.git('worktree', 'add', linked.dir);
  linked.write({ file: 'linked' });
  const { commit } = await checkoutOf(linked.dir).snapshot('base');
  repository.git('worktree', 'remove', '--force', linked.dir);
  repository.git('gc', '--prune=now');
  expect(repository.git('show', `${commit}:file`)).toBe('linked');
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
  await checkout.restore(base);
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
  const { commit } = await checkoutOf(repository.dir).snapshot('base');
  expect(repository.git('show', `${commit}:a`)).toBe('a');
});
