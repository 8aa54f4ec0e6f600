import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { copyBuild } from '../support/project.ts';
import { makeFolder } from '../support/repository.ts';

function install() {
  const folder = makeFolder();
  const program = copyBuild(folder);
  const options = { cwd: folder, env: { HOME: folder }, extendEnv: false, reject: false };
  const enbanc = (...args) => execa(process.execPath, [program, ...args], options);
  return {
    cache: join(folder, '.cache'),
    usersCache: join(folder, '.local/state/enbanc/code-cache'),
    enbanc,
  };
}

const LISTS_NOTHING = { exitCode: 0, stdout: '[]' };

test('compiled code is kept once for a command, and not for a mistyped one', async () => {
  const { cache, enbanc } = install();
  await enbanc('lsit');
  await enbanc('list', '--json');
  const names = readdirSync(cache);
  expect(names).toEqual([expect.stringMatching(/^list-/)]);

  const { ino } = statSync(join(cache, names[0]));
  expect(await enbanc('list', '--json')).toMatchObject(LISTS_NOTHING);
  expect(statSync(join(cache, names[0])).ino).toBe(ino);
});

test('a cache that is damaged inside is replaced', async () => {
  const { cache, enbanc } = install();
  await enbanc('list', '--json');
  const file = join(cache, readdirSync(cache)[0]);
  const damaged = readFileSync(file).fill(0, 80_000, 90_000);
  writeFileSync(file, damaged);

  expect(await enbanc('list', '--json')).toMatchObject(LISTS_NOTHING);
  expect(readFileSync(file).equals(damaged)).toBe(false);
});

test('an install that cannot be written to keeps its cache with the user, for as long as that is private', async () => {
  const { cache, usersCache, enbanc } = install();
  writeFileSync(cache, 'not a folder');
  await enbanc('list', '--json');
  expect(statSync(usersCache).mode & 0o777).toBe(0o700);
  const file = join(usersCache, readdirSync(usersCache)[0]);
  const { ino } = statSync(file);
  await enbanc('list', '--json');
  expect(statSync(file).ino).toBe(ino);

  chmodSync(usersCache, 0o777);
  expect(await enbanc('list', '--all', '--json')).toMatchObject({ ...LISTS_NOTHING, stderr: '' });
  await enbanc('--version');
  expect(readdirSync(usersCache)).toHaveLength(1);
});
