import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withOwnCargoTarget } from '../../src/workspace/copies/cargo-target.ts';
import { makeFolder, makeRepository, openFolder } from '../support/repository.ts';
import { fingerprint, makeCopy, shell } from './fixtures.ts';

const has = (...programs: string[]) => programs.every((name) => spawnSync(name, ['--version']).status === 0);

test.each([
  'build/CMakeCache.txt',
  'build/CMakeFiles/app.dir/link.txt',
  'build/CMakeFiles/app.dir/flags.make',
  'build/build.ninja',
  'config.status',
  'Makefile',
  'src/app.d',
])('the paths in an ignored %s lead into the copy, and it keeps its date', async (path) => {
  const repository = makeRepository({ '.gitignore': `build/\n/${path}\n`, 'src/app.c': '' });
  const rule = (root: string) => `cc -I${root}/src ${root}/src/app.c ${repository.dir}-other`;
  repository.write({ [path]: `${'#'.repeat(1_100_000)}\n${rule(repository.dir)}` });
  shell(repository.dir, `touch -t 202001010000 ${path}`);
  const { copy } = await makeCopy(repository, { purpose: 'work' });
  await copy.warm();
  expect(readFileSync(join(copy.path, path), 'utf8').split('\n')[1]).toBe(rule(copy.path));
  expect(statSync(join(copy.path, path)).mtime.getFullYear()).toBe(2020);
});

test('so does a path that reached the checkout through a link', async () => {
  const repository = makeRepository({ '.gitignore': 'build/\n' });
  const alias = join(makeFolder(), 'project');
  symlinkSync(repository.dir, alias);
  repository.write({ 'build/Makefile': `cc -I${alias} ${alias}/app.c /usr/lib` });
  const { copy } = await makeCopy(repository);
  await copy.warm();
  expect(shell(copy.path, 'cat build/Makefile')).toBe(`cc -I${copy.path} ${copy.path}/app.c /usr/lib`);
});

test('so do the rules that are put back from another copy', async () => {
  const { copy, base } = await makeCopy(makeRepository({ '.gitignore': 'build/\n' }));
  const other = openFolder(makeFolder());
  other.write({ 'build/Makefile': `cc ${other.dir}/app.c` });
  await copy.prepare(base, [{ path: 'build/Makefile', from: other.dir }]);
  expect(shell(copy.path, 'cat build/Makefile')).toBe(`cc ${copy.path}/app.c`);
});

test("TypeScript's record of what is built stays behind", async () => {
  const repository = makeRepository({ '.gitignore': 'dist/\n' });
  repository.write({ 'dist/app.js': '', 'dist/tsconfig.tsbuildinfo': '{}' });
  const { copy } = await makeCopy(repository);
  await copy.warm();
  expect(shell(copy.path, 'ls dist')).toBe('app.js');
});

test.skipIf(!has('cmake', 'make', 'cc'))("a copy of CMake's folder builds the copy's source", async () => {
  const repository = makeRepository({
    '.gitignore': 'build/\n',
    'CMakeLists.txt': 'cmake_minimum_required(VERSION 3.10)\nproject(app C)\nadd_executable(app app.c)\n',
    'app.c': '#include <stdio.h>\nint main(void) { puts(__FILE__); }\n',
  });
  shell(repository.dir, 'cmake -B build && cmake --build build');
  const { copy } = await makeCopy(repository);
  const before = fingerprint(repository.dir);
  await copy.warm();
  expect(shell(copy.path, 'cmake --build build >&2; build/app')).toBe(join(copy.path, 'app.c'));
  expect(fingerprint(repository.dir)).toEqual(before);
});

const SHARED = '[build]\ntarget-dir = "/shared"\n';

test.each<[string, NodeJS.ProcessEnv, Record<string, string>, boolean]>([
  ['nothing', {}, {}, false],
  ['a variable', { CARGO_TARGET_DIR: '/shared' }, {}, true],
  [
    'a variable, to a folder of the project',
    { CARGO_TARGET_DIR: 'out' },
    { 'home/.cargo/config': SHARED },
    false,
  ],
  ["the user's config", {}, { 'home/.cargo/config.toml': SHARED }, true],
  ["a parent folder's config", {}, { 'code/.cargo/config.toml': 'build = { target-dir = "all" }' }, true],
  ["the project's config", {}, { 'copy/.cargo/config.toml': "build.target-dir = '../all'" }, true],
  ["a checked folder's config", {}, { 'copy/crate/.cargo/config.toml': SHARED }, true],
  ['a comment', {}, { 'copy/.cargo/config.toml': '# target-dir = "/shared"' }, false],
  [
    "the project's config, to a folder of its own",
    {},
    { 'copy/.cargo/config.toml': 'build.target-dir = "out"', 'home/.cargo/config.toml': SHARED },
    false,
  ],
])("a copy builds in no folder that is shared, with Cargo's target set by %s", (_, env, files, isShared) => {
  const top = openFolder(makeFolder());
  top.write({ ...files, 'copy/Cargo.toml': '' });
  const copy = join(top.dir, 'copy');
  const inherited = { HOME: join(top.dir, 'home'), ...env };
  expect(withOwnCargoTarget(inherited, join(top.dir, 'code/app'), copy, ['crate'])).toEqual(
    isShared ? { ...inherited, CARGO_TARGET_DIR: join(copy, '.cargo_cache/target') } : inherited,
  );
});

test('git sees nothing of what Cargo builds there, in a project that ignores nothing', () => {
  const { dir } = makeRepository({ 'Cargo.toml': '' });
  const own = withOwnCargoTarget({ CARGO_BUILD_BUILD_DIR: '/shared' }, '/app', dir, []).CARGO_BUILD_BUILD_DIR;
  expect(own).toBe(join(dir, '.cargo_cache/target'));
  expect(shell(dir, `mkdir '${own}' && touch '${own}/app' && git status --porcelain`)).toBe('');
});

test('a cache that ignores itself stays behind, and such a virtual environment is turned', async () => {
  const repository = makeRepository({ 'app.py': '' });
  repository.write({
    '.pytest_cache/.gitignore': '*\n',
    '.pytest_cache/v/cache/lastfailed': '{}',
    'env/.gitignore': '*\n',
    'env/pyvenv.cfg': '',
    'env/bin/pytest': `#!${repository.dir}/env/bin/sh`,
  });
  const { copy } = await makeCopy(repository);
  await copy.warm();
  expect(shell(copy.path, 'test ! -e .pytest_cache; cat env/bin/pytest')).toBe(`#!${copy.path}/env/bin/sh`);
});
