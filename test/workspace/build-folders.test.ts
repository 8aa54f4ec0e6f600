import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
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

test("a copy does not build in the target folder that the user's crates share", async () => {
  const { copy } = await makeCopy(makeRepository({ 'Cargo.toml': '' }));
  const home = openFolder(makeFolder());
  const targetWith = (env: NodeJS.ProcessEnv) =>
    copy.environment({ HOME: home.dir, ...env }).CARGO_TARGET_DIR;
  expect(targetWith({ CARGO_TARGET_DIR: '/shared' })).toBeUndefined();
  expect(targetWith({ CARGO_TARGET_DIR: 'out' })).toBe('out');
  home.write({ 'dotfiles/cargo.toml': '[build]\ntarget-dir = "/shared"\n' });
  shell(home.dir, 'mkdir .cargo; ln -s ../dotfiles/cargo.toml .cargo/config.toml');
  expect(targetWith({})).toBe('target');
  expect(targetWith({ CARGO_TARGET_DIR: '/shared' })).toBe('target');
});
