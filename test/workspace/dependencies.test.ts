import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, realpathSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { withImportsRedirected } from '../../src/workspace/copies/python-imports.ts';
import { makeFolder, makeRepository, openFolder } from '../support/repository.ts';
import { fingerprint, makeCopy, shell } from './fixtures.ts';

const PROJECT = {
  '.gitignore': 'node_modules/\n.env\n.venv\ndist/\ntarget/\nvendor/bundle\n*.local\n',
  'package-lock.json': '1',
  'src/app.js': '',
};
const hasVenv = spawnSync('python3', ['-c', 'import venv, ensurepip']).status === 0;

test("npm ci in the copy leaves the user's node_modules whole", async () => {
  const repository = makeRepository({
    '.gitignore': 'node_modules/\n',
    'package.json': JSON.stringify({ name: 'app', dependencies: { lib: 'file:lib' } }),
    'lib/package.json': JSON.stringify({ name: 'lib', version: '1.0.0', bin: 'cli.js' }),
    'lib/cli.js': '#!/usr/bin/env node\nconsole.log(__dirname)',
  });
  const flags = `--offline --no-audit --no-fund --no-update-notifier --cache ${makeFolder()}`;
  shell(repository.dir, `npm install ${flags}`);
  repository.write({ 'node_modules/mine/index.js': 'mine' });
  const { copy } = await makeCopy(repository);
  const before = fingerprint(repository.dir);
  await copy.warm();
  expect(shell(copy.path, 'node_modules/.bin/lib')).toBe(join(copy.path, 'lib'));
  shell(copy.path, `npm ci ${flags}; echo probe > node_modules/lib/cli.js`);
  expect(existsSync(join(copy.path, 'node_modules/mine'))).toBe(false);
  expect(fingerprint(repository.dir)).toEqual(before);
});

test('the usual folders come at any depth, with build output and the paths asked for', async () => {
  const repository = makeRepository({ ...PROJECT, 'config/shared': '' });
  makeRepository({ '.gitignore': 'node_modules\n' }, join(repository.dir, 'nested'));
  const brought = [
    'node_modules/a/index.js',
    'src/node_modules/b/index.js',
    'untracked/node_modules/c/index.js',
    'only/deep/node_modules/d/index.js',
    'nested/node_modules/e/index.js',
    'vendor/bundle/gem.rb',
    'target/debug/app',
    'config/db.local',
    '.env',
    'dist/app.js',
  ];
  const left = ['other.local'];
  repository.write(Object.fromEntries([...brought, ...left, 'untracked/a.js'].map((path) => [path, ''])));
  const { copy, base } = await makeCopy(repository, { copy: ['.env', 'config/', 'absent'], setup: null });
  await copy.warm();
  expect([...brought, ...left].filter((path) => existsSync(join(copy.path, path)))).toEqual(brought);
  expect(await copy.written(base)).toEqual([]);
});

const IGNORED = {
  'dist/app.js': '',
  'lib/config.js': '',
  'native.so': '',
  'src/_version.py': 'version = "1"',
  'plans/limit.md': 'The limit is 42.',
  '.env': 'KEY=1',
  'dist/.env': 'KEY=1',
  'lib/server.pem': '',
  'local_settings.py': '',
  'src/db.js': 'const password = "hunter2!"',
  'plans/other.md': '',
  'data.json': '',
};
const FOR_REVIEWERS = Object.keys(IGNORED).slice(0, 5);

test.each([
  ['review', FOR_REVIEWERS],
  ['work', Object.keys(IGNORED)],
])('a copy for %s gets its share of the ignored files, and says what it lacks', async (purpose, expected) => {
  const rules = ['/dist', '/lib', '/plans', ...Object.keys(IGNORED)].join('\n');
  const repository = makeRepository({ '.gitignore': rules, 'src/config.ts': '' });
  repository.write(IGNORED);
  const { copy } = await makeCopy(repository, {
    purpose,
    task: 'Do as `plans/limit.md` says, and read .env.',
  });
  const lacks = await copy.warm();
  const paths = Object.keys(IGNORED);
  expect(paths.filter((path) => existsSync(join(copy.path, path)))).toEqual(expected);
  expect(lacks.sort()).toEqual(paths.filter((path) => !expected.includes(path)).sort());
});

test('build output is copied again once it has changed', async () => {
  const repository = makeRepository({ ...PROJECT, 'dist/app.js': 'old' });
  const { copy, reviewer } = await makeCopy(repository);
  await copy.warm();
  repository.write({ 'dist/app.js': 'rebuilt' });
  await copy.warm();
  expect(reviewer.read('dist/app.js')).toBe('rebuilt');
});

test.each([
  ['a path', (root) => ({ 'app.pth': `${root}/src\n` })],
  [
    'a finder',
    (root) => ({
      'app.pth': 'import app_finder\n',
      'app_finder.py': `import sys, importlib.util as u
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return u.spec_from_file_location(name, "${root}/src/app/__init__.py") if name == "app" else None
sys.meta_path.append(Finder)`,
    }),
  ],
])(
  'an editable install by %s, in an environment outside the repository, imports the copy',
  async (_, install) => {
    const repository = makeRepository({ 'src/app/__init__.py': '', 'src/app/part.py': '' });
    const outside = makeFolder();
    shell(outside, 'python3 -m venv --without-pip .');
    openFolder(join(outside, shell(outside, 'echo lib/*/site-packages'))).write(install(repository.dir));
    const { copy } = await makeCopy(repository);
    await copy.warm();
    const env = withImportsRedirected(process.env, [repository.dir], copy.path, makeFolder());
    const line = `${outside}/bin/python -c "import app.part; print(app.part.__file__)"`;
    expect(shell(copy.path, line, env)).toBe(`${copy.path}/src/app/part.py`);
  },
);

test('no dependencies come when none are wanted', async () => {
  const { copy } = await makeCopy(makeRepository({ ...PROJECT, 'node_modules/a': '' }), null);
  await copy.warm();
  expect(existsSync(join(copy.path, 'node_modules'))).toBe(false);
});

test('dependencies are copied when they appear, and again only for a lockfile or an install', async () => {
  const repository = makeRepository(PROJECT);
  const { checkout, copy, reopen, reviewer } = await makeCopy(repository);
  const versionAfter = async (files) => {
    repository.write(files);
    await reopen().prepare(await checkout.snapshot('next'));
    return reviewer.read('node_modules/a');
  };
  await copy.warm();
  expect(await versionAfter({ 'node_modules/a': '1' })).toBe('1');
  reviewer.write({ 'node_modules/.vite/results.json': '', 'node_modules/probe': '' });
  expect(await versionAfter({ 'node_modules/a': '2', 'src/app.js': 'edited' })).toBe('1');
  expect(await versionAfter({ 'package-lock.json': '2' })).toBe('2');
  expect(await versionAfter({ 'node_modules/a': '3', 'node_modules/b': '' })).toBe('3');
});

test("sources are newer than the user's build output, so that it is never taken for theirs", async () => {
  const repository = makeRepository(PROJECT);
  const { copy, base } = await makeCopy(repository);
  await copy.warm();
  repository.write({ 'target/app': 'built from other sources' });
  await copy.prepare(base);
  const date = (path) => statSync(join(copy.path, path)).mtimeMs;
  expect(date('src/app.js')).toBeGreaterThan(date('target/app'));
});

test('no link among the dependencies leads back to the checkout', async () => {
  const repository = makeRepository({ ...PROJECT, 'node_modules/a/index.js': '' }, join(makeFolder(), 'app'));
  const outside = makeFolder();
  symlinkSync(repository.dir, join(outside, 'alias'));
  const links = {
    absolute: join(repository.dir, 'src'),
    roundabout: '../../app/src',
    aliased: join(outside, 'alias/src'),
    dangling: join(repository.dir, 'src/later.js'),
    above: dirname(repository.dir),
    tool: process.execPath,
  };
  for (const [name, target] of Object.entries(links)) {
    symlinkSync(target, join(repository.dir, 'node_modules', name));
  }
  repository.write({ 'node_modules/a/.git': `gitdir: ${repository.dir}/.git` });
  const { copy } = await makeCopy(repository);
  const before = fingerprint(repository.dir);
  await copy.warm();
  const modules = join(copy.path, 'node_modules');
  shell(modules, 'touch absolute/1 roundabout/2 aliased/3 dangling; test ! -e above; test ! -e a/.git');
  expect(shell(copy.path, 'ls src').split('\n')).toEqual(['1', '2', '3', 'app.js', 'later.js']);
  expect(realpathSync(join(modules, 'tool'))).toBe(realpathSync(process.execPath));
  expect(fingerprint(repository.dir)).toEqual(before);
});

test.each(['node_modules', 'node_modules/'])(
  'a linked node_modules under the rule %s is copied',
  async (rule) => {
    const shared = openFolder(makeFolder());
    shared.write({ 'a/index.js': 'shared' });
    symlinkSync(join(shared.dir, 'a'), join(shared.dir, 'b'));
    const repository = makeRepository({ '.gitignore': rule });
    symlinkSync(shared.dir, join(repository.dir, 'node_modules'));
    const { copy, reviewer, base } = await makeCopy(repository);
    await copy.warm();
    expect(lstatSync(join(copy.path, 'node_modules')).isDirectory()).toBe(true);
    reviewer.write({ 'node_modules/b/index.js': 'probe' });
    expect([shared.read('a/index.js'), reviewer.read('node_modules/a/index.js')]).toEqual([
      'shared',
      'probe',
    ]);
    expect(await copy.written(base)).toEqual([]);
    expect(reviewer.git('status', '--short')).toBe('');
  },
);

test.runIf(hasVenv)(
  'a virtual environment runs its own pip and imports the copy of an editable install',
  async () => {
    const repository = makeRepository({ '.gitignore': 'env/\n', 'src/app.py': '' });
    shell(repository.dir, 'python3 -m venv env');
    const packages = shell(repository.dir, 'echo env/lib/*/site-packages');
    repository.write({ [`${packages}/__editable__.app.pth`]: `${repository.dir}/src\n` });
    const { copy } = await makeCopy(repository, undefined, 'a judge');
    const before = fingerprint(repository.dir);
    await copy.warm();
    expect(shell(copy.path, 'env/bin/python -c "import app; print(app.__file__)"')).toBe(
      `${copy.path}/src/app.py`,
    );
    expect(shell(copy.path, 'env/bin/pip --version')).toContain(`${copy.path}/${packages}`);
    expect(fingerprint(repository.dir)).toEqual(before);
  },
);

test('a setup replaces the usual folders, and runs again for a lockfile or a loss', async () => {
  const repository = makeRepository({ ...PROJECT, 'node_modules/users': '', '.env': 'key' });
  const setup = vi.fn(async (cwd) => {
    shell(
      cwd,
      'mkdir node_modules; cp .env node_modules/made; touch tool; echo rewritten > package-lock.json',
    );
  });
  const { checkout, copy, reopen, reviewer, base } = await makeCopy(repository, { copy: ['.env'], setup });
  await copy.warm();
  expect(await copy.written(base)).toEqual([]);
  reviewer.write({ probe: '' });
  await reopen().prepare(base);
  expect(shell(copy.path, 'echo * node_modules/*')).toBe(
    'node_modules package-lock.json src tool node_modules/made',
  );
  expect(setup).toHaveBeenCalledTimes(1);
  reviewer.write({ node_modules: null });
  await copy.prepare(base);
  expect(setup).toHaveBeenCalledTimes(2);
  repository.write({ 'package-lock.json': '2' });
  await copy.prepare(await checkout.snapshot('next'));
  expect(setup).toHaveBeenCalledTimes(3);
});

test('a setup that was cut off starts again from a clean copy', async () => {
  const setup = vi.fn(async (cwd) => void shell(cwd, 'mkdir node_modules; touch node_modules/whole'));
  setup.mockImplementationOnce(
    async (cwd) => void shell(cwd, 'mkdir node_modules; touch node_modules/half; false'),
  );
  const { copy, base } = await makeCopy(makeRepository(PROJECT), { copy: [], setup });
  await expect(copy.warm()).rejects.toThrow();
  await copy.prepare(base);
  expect(shell(copy.path, 'ls node_modules')).toBe('whole');
});

test.each(['../secrets', '/etc', '.', '.git/config'])('%s cannot be brought', async (path) => {
  const { copy } = await makeCopy(makeRepository(PROJECT), { copy: [path], setup: null });
  await expect(copy.warm()).rejects.toThrow(/workspace\.copy/);
});
