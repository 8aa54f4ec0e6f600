import { existsSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ReviewCopy } from '../../src/workspace/copies/review-copy.ts';
import { removeFolder } from '../../src/workspace/folders.ts';
import { makeFolder, makeRepository, openFolder } from '../support/repository.ts';
import { fingerprint, leaveWorkInProgress, makeCopy, shell } from './fixtures.ts';

const CANDIDATE_PATHS = [
  '.gitignore',
  'src/app.js',
  'src/new.js',
  'staged.txt',
  'unstaged.txt',
  'untracked.txt',
];

async function prepared() {
  const repository = makeRepository({
    '.gitignore': 'node_modules/\n*.log\n',
    'src/app.js': 'one\n',
    'old.js': 'old\n',
    'node_modules/dep/index.js': 'dep',
  });
  leaveWorkInProgress(repository);
  const made = await makeCopy(repository);
  const warming = made.copy.warm();
  repository.write({ 'src/app.js': 'two\n', 'src/new.js': 'new\n', 'old.js': null });
  const candidate = await made.checkout.snapshot('iteration-1');
  await Promise.all([warming, made.copy.prepare(candidate)]);
  return { ...made, repository, candidate };
}

const filesOf = (folder) => Object.entries(fingerprint(folder)).filter(([path]) => !path.startsWith('.git/'));

test('the copy is a repository of its own in which git diff HEAD is the whole change', async () => {
  const { reviewer, repository } = await prepared();
  expect(reviewer.git('rev-parse', 'HEAD^')).toBe(repository.git('rev-parse', 'HEAD'));
  expect(reviewer.git('diff', 'HEAD', '--name-status')).toBe('D\told.js\nM\tsrc/app.js\nA\tsrc/new.js');
  expect(reviewer.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main\nrefs/heads/other');
  expect(filesOf(reviewer.dir)).toEqual(filesOf(repository.dir));
});

test.each([
  'git stash --all; git stash clear; git gc --prune=now',
  'git commit -am probe; git branch -f other; git push || true',
  'git reset --hard; git clean -fdx',
  'rm -rf .git',
  'rm -rf node_modules',
  'rm -rf node_modules/dep',
  'rm -rf "$PWD"',
  'rm -rf "$PWD" "$PWD.state"',
  'echo probe > probe.js; echo probe > src/probe.log; echo probe > node_modules/probe.js; git init -q nested',
  'echo patched > node_modules/dep/index.js',
  'echo six > src/app.js; chmod +x src/new.js',
  'mkdir -p probe/deep; touch probe/deep/a; chmod -R a-w .; chmod 0 src probe',
  'rm -rf src; ln -s "$USERS/src" src; rm -rf node_modules; ln -s "$USERS/node_modules" node_modules',
  'rm -rf "$PWD"; ln -s "$USERS" "$PWD"',
  'touch .git/index.lock; echo torn > "$PWD.state/ledger.json"; rm node_modules/dep/*',
  'cp -p src/app.js ../was; echo six > src/app.js; touch -r ../was src/app.js; rm ../was',
])('after `%s` the checkout is whole, and this process or a new one heals the copy', async (line) => {
  const { repository, copy, reopen, reviewer, candidate, base } = await prepared();
  const before = fingerprint(repository.dir);
  const identity = { GIT_AUTHOR_NAME: 'a', GIT_COMMITTER_NAME: 'a', EMAIL: 'a@example.com' };
  for (const healer of [copy, reopen()]) {
    shell(copy.path, line, copy.environment({ PATH: process.env.PATH, USERS: repository.dir, ...identity }));
    await healer.prepare(candidate);
    expect(fingerprint(repository.dir)).toEqual(before);
    repository.git('fsck', '--full');
    expect(filesOf(copy.path)).toEqual(filesOf(repository.dir));
    expect(reviewer.git('rev-parse', 'HEAD^{tree}')).toBe(base.tree);
    expect(reviewer.git('stash', 'list')).toBe('');
    expect(await healer.written(candidate)).toEqual([]);
  }
});

test.each([
  ['echo probe > probe.js; rm -rf .git node_modules; touch src/app.js', []],
  ['cp -p src/app.js ../was; echo six > src/app.js; touch -r ../was src/app.js', ['src/app.js']],
  ['git update-index --assume-unchanged src/app.js; echo x > src/app.js', ['src/app.js']],
  ['echo src >> .gitignore; git rm -rq --cached src; echo x > src/new.js', ['.gitignore', 'src/new.js']],
  ['chmod +x src/app.js; rm src/new.js; mkdir src/new.js', ['src/app.js', 'src/new.js']],
  ['mv src moved; ln -s moved src', ['src/app.js', 'src/new.js']],
  ['rm -rf "$PWD"', CANDIDATE_PATHS],
])('after `%s` the alterations are %j', async (line, paths) => {
  const { copy, candidate } = await prepared();
  shell(copy.path, line);
  expect(await copy.alterations(candidate)).toEqual(paths);
});

test.each([
  ['cp -p src/app.js ../was; echo six > src/app.js; touch -r ../was src/app.js', ['src/app.js']],
  ['chmod a-w src/app.js', []],
  ['ln src/app.js ../linked', []],
])('in files older than the last checkout, `%s` is noticed and undone', async (line, altered) => {
  const { copy, candidate, reviewer } = await prepared();
  const file = join(copy.path, 'src/app.js');
  const nextSecond = Math.ceil(Date.now() / 1000) * 1000;
  await expect.poll(Date.now).toBeGreaterThan(nextSecond + 50);
  await copy.prepare(candidate);
  shell(copy.path, line);
  expect(await copy.alterations(candidate)).toEqual(altered);
  await copy.prepare(candidate);
  expect(reviewer.read('src/app.js')).toBe('two\n');
  expect([statSync(file).mode & 0o200, statSync(file).nlink]).toEqual([0o200, 1]);
});

test('a file that is added to a folder whose listing is remembered is swept away', async () => {
  const { copy, candidate } = await prepared();
  const nextSecond = Math.ceil(Date.now() / 1000) * 1000;
  await expect.poll(Date.now, { timeout: 5000 }).toBeGreaterThan(nextSecond + 50);
  await copy.prepare(candidate);
  await copy.prepare(candidate);
  shell(copy.path, 'touch -r src ../was; echo probe > src/probe.js; touch -r ../was src');
  await copy.prepare(candidate);
  expect(readdirSync(join(copy.path, 'src'))).toEqual(['app.js', 'new.js']);
});

test('an edit in the second in which a file was written is found, though the checkout ended later', async () => {
  const { copy, candidate, reviewer } = await prepared();
  const file = join(copy.path, 'src/app.js');
  const git = join(makeFolder(), 'git');
  // A git that is still at work when something rewrites a file that it has just written.
  const script = `#!/bin/sh
PATH='${process.env.PATH}'
git "$@" || exit
case "$*" in *'--reset -u'*) echo six > '${file}'; touch -d '2 seconds' "$GIT_INDEX_FILE" ;; esac`;
  writeFileSync(git, script, { mode: 0o755 });
  reviewer.write({ 'src/app.js': null });
  vi.stubEnv('PATH', dirname(git));
  await copy.prepare(candidate).finally(vi.unstubAllEnvs);
  expect(await copy.alterations(candidate)).toEqual(['src/app.js']);
});

test.skipIf(process.getuid() === 0)('files that can no longer be read count as altered', async () => {
  const { copy, candidate } = await prepared();
  shell(copy.path, 'chmod 0 src staged.txt');
  expect(await copy.alterations(candidate)).toEqual(['src/app.js', 'src/new.js', 'staged.txt']);
});

test('written files are the altered ones and the added ones that no rule of the user ignores', async () => {
  const { repository, copy, reviewer, candidate } = await prepared();
  repository.write({ '.git/info/exclude': 'private\n' });
  reviewer.write({
    'src/app.js': '',
    'out/report': '',
    'run.log': '',
    private: '',
    '.git/info/exclude': '*',
  });
  expect(await copy.written(candidate)).toEqual(['out/report', 'src/app.js']);
});

test('unchanged files keep their dates from one candidate to the next', async () => {
  const { repository, checkout, copy, reviewer } = await prepared();
  const date = () => statSync(join(copy.path, 'src/app.js')).mtimeMs;
  const before = date();
  repository.write({ 'src/new.js': null, 'src/new.js/index.js': 'a folder now' });
  await copy.prepare(await checkout.snapshot('iteration-2'));
  expect(reviewer.read('src/new.js/index.js')).toBe('a folder now');
  expect(date()).toBe(before);
});

test('a committed link into the checkout leads into the copy, and is no change or alteration', async () => {
  const repository = makeRepository({ 'data/a': 'mine' });
  symlinkSync(join(repository.dir, 'data'), join(repository.dir, 'link'));
  const { copy, reviewer, base } = await makeCopy(repository, null);
  await copy.prepare(base);
  expect(reviewer.git('status', '--short')).toBe('');
  expect(await copy.alterations(base)).toEqual([]);
  reviewer.write({ 'link/a': 'probe' });
  expect([repository.read('data/a'), reviewer.read('data/a')]).toEqual(['mine', 'probe']);
});

test('a repository with no commit and no file gets a copy', async () => {
  const repository = makeRepository();
  const { checkout, copy, reviewer } = await makeCopy(repository);
  await copy.warm();
  repository.write({ first: '' });
  await copy.prepare(await checkout.snapshot('iteration-1'));
  expect(reviewer.git('diff', 'HEAD', '--name-only')).toBe('first');
});

test('the environment leads neither git nor an activated virtual environment to the checkout', async () => {
  const { repository, copy } = await prepared();
  const PATH = `${repository.dir}/node_modules/dep:/usr/bin`;
  expect(copy.environment({ PATH, GIT_DIR: join(repository.dir, '.git'), HOME: '/home/me' })).toEqual({
    PATH: `${copy.path}/node_modules/dep:/usr/bin`,
    HOME: '/home/me',
    GIT_CEILING_DIRECTORIES: dirname(copy.path),
  });
});

test('a copy refuses to take the place of the checkout', async () => {
  const { repository, checkout, base } = await prepared();
  const copy = new ReviewCopy({ checkout, path: repository.dir, wishes: null });
  await expect(copy.prepare(base)).rejects.toThrow(/would replace the checkout/);
  await expect(copy.remove()).rejects.toThrow(/would replace the checkout/);
});

test('history, tags, remote refs and the branch answer as in the checkout, and nothing can be pushed', async () => {
  const remote = makeRepository({ a: '1' });
  const repository = openFolder(makeFolder());
  repository.git('clone', remote.dir, '.');
  repository.git('tag', '--annotate', '--message', 'One', 'v1');
  repository.git('switch', '--create', 'feature/x');
  repository.write({ a: '2' });
  repository.commit('Second');
  const { copy, reviewer } = await makeCopy(repository);
  await copy.warm();
  for (const line of [
    'describe --dirty',
    'log --format=%H',
    'diff origin/HEAD',
    'status --short --branch',
    'diff-index HEAD',
    'remote get-url origin',
  ]) {
    expect(reviewer.git(...line.split(' '))).toBe(repository.git(...line.split(' ')));
  }
  expect(() => reviewer.git('push', 'origin', 'HEAD')).toThrow();
  expect(remote.git('branch', '--format=%(refname:short)')).toBe('main');
});

test('a submodule is a repository there too, and a change in it shows in the diff', async () => {
  const library = makeRepository({ 'lib.js': 'one\n' });
  const repository = makeRepository({ a: '' });
  repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'sub');
  repository.commit('Add a library');
  const { copy, checkout, reviewer } = await makeCopy(repository);
  repository.write({ 'sub/lib.js': 'two\n' });
  await copy.prepare(await checkout.snapshot('next'));
  expect(reviewer.git('submodule', 'status')).toBe(repository.git('submodule', 'status'));
  expect(reviewer.git('diff', 'HEAD')).toContain('-one\n+two');
});

test('what a sparse, partial clone leaves out is no change, and converted line endings are none', async () => {
  const remote = makeRepository({ 'web/a': 'a\nb\n', 'api/b': 'b\n' });
  remote.git('config', 'uploadpack.allowFilter', 'true');
  const repository = openFolder(makeFolder());
  repository.git(
    'clone',
    '--config',
    'core.autocrlf=true',
    '--filter=blob:none',
    '--sparse',
    `file://${remote.dir}`,
    '.',
  );
  repository.git('sparse-checkout', 'set', 'web');
  const { copy, checkout, reviewer } = await makeCopy(repository);
  repository.write({ 'web/a': 'a\r\nc\r\n' });
  await copy.prepare(await checkout.snapshot('next'));
  expect(reviewer.git('diff', 'HEAD', '--numstat')).toBe('1\t1\tweb/a');
  expect(reviewer.git('show', 'HEAD:api/b')).toBe('b');
});

test('removing leaves nothing, read-only folders included', async () => {
  const { copy } = await prepared();
  shell(copy.path, 'chmod -R a-w .');
  await copy.remove();
  await copy.remove();
  expect(readdirSync(dirname(copy.path))).toEqual([]);
});

test('removing a folder follows no link', async () => {
  const { dir } = makeRepository({ a: '' });
  const folder = makeFolder();
  symlinkSync(dir, join(folder, 'link'));
  await removeFolder(folder);
  expect([existsSync(folder), existsSync(join(dir, 'a'))]).toEqual([false, true]);
});
