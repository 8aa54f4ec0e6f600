import { chownSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { WorkspaceError } from '../../src/workspace/error.ts';
import { findRepository } from '../../src/workspace/git/repository.ts';
import { makeFolder, makeRepository } from '../support/repository.ts';
import { fingerprint } from './fixtures.ts';

afterEach(() => vi.unstubAllEnvs());

test('a subfolder reached through a link gives real paths, and nothing is written', async () => {
  const { dir } = makeRepository({ 'packages/app/index.js': '' }, join(makeFolder(), 'a 项目\nb'));
  const link = join(makeFolder(), 'link');
  symlinkSync(join(dir, 'packages/app'), link);
  const before = fingerprint(dir);
  expect(await findRepository(link)).toEqual({
    root: dir,
    subfolder: 'packages/app',
    mainCheckout: dir,
    remoteUrl: null,
  });
  expect(fingerprint(dir)).toEqual(before);
});

test('a plain folder, a git folder and a bare repository are no work tree, whatever GIT_DIR says', async () => {
  const { dir, git } = makeRepository();
  git('init', '--bare', 'bare.git');
  vi.stubEnv('GIT_DIR', join(dir, '.git'));
  for (const folder of [makeFolder(), join(dir, '.git'), join(dir, 'bare.git')]) {
    expect(await findRepository(folder)).toBeNull();
  }
});

test('a linked worktree names its main checkout', async () => {
  const { dir, git } = makeRepository({ a: '' });
  const linked = join(makeFolder(), 'linked');
  git('worktree', 'add', linked);
  expect(await findRepository(linked)).toMatchObject({ root: linked, subfolder: '', mainCheckout: dir });
});

test('the remote is origin, or else the first, and carries no credentials', async () => {
  const { dir, git } = makeRepository();
  git('remote', 'add', 'fork', 'git@example.com:me/app.git');
  expect((await findRepository(dir)).remoteUrl).toBe('git@example.com:me/app.git');
  git('remote', 'add', 'origin', 'https://me:secret@example.com/app.git');
  expect((await findRepository(dir)).remoteUrl).toBe('https://example.com/app.git');
});

test('a missing git and a missing folder each get their own message', async () => {
  const dir = makeFolder();
  await expect(findRepository(join(dir, 'gone'))).rejects.toThrow(/gone does not exist/);
  vi.stubEnv('PATH', dir);
  await expect(findRepository(dir)).rejects.toThrow(/Install git/);
});

test('a worktree whose repository is gone is an error', async () => {
  const { dir, write } = makeRepository();
  write({ 'linked/.git': `gitdir: ${dir}/gone\n` });
  await expect(findRepository(join(dir, 'linked'))).rejects.toThrow(WorkspaceError);
});

test.runIf(process.getuid() === 0)("another user's repository is refused with git's remedy", async () => {
  const { dir } = makeRepository();
  chownSync(dir, 12345, 12345);
  vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  await expect(findRepository(dir)).rejects.toThrow(/safe\.directory/);
});
