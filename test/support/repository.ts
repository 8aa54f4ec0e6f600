import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { removeFolder } from '../../src/workspace/folders.ts';

/** Contents by path. Null removes the file or folder. */
export type Files = Record<string, string | Uint8Array | null>;

/** A repository on `main` with the files committed, or with no commit when there are none. */
export function makeRepository(files: Files = {}, dir = makeFolder()) {
  mkdirSync(dir, { recursive: true });
  const repository = openFolder(dir);
  repository.git('init', '--quiet', '--initial-branch=main');
  repository.write(files);
  if (Object.keys(files).length > 0) repository.commit('Start');
  return repository;
}

/** An empty folder that is removed after the test. */
export function makeFolder() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'enbanc-')));
  onTestFinished(() => removeFolder(dir));
  return dir;
}

export function openFolder(dir: string) {
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: dir, env: gitEnvironment(), encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  return {
    dir,
    git,
    read: (path: string) => readFileSync(join(dir, path), 'utf8'),
    write: (files: Files) => writeFiles(dir, files),
    commit(message: string) {
      git('add', '--all');
      git('commit', '--quiet', '--message', message);
    },
  };
}

function writeFiles(dir: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(dir, path);
    if (content === null) {
      rmSync(file, { recursive: true });
      continue;
    }
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}

function gitEnvironment() {
  return {
    PATH: process.env.PATH,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: 'Test',
    GIT_AUTHOR_EMAIL: 'test@example.com',
    GIT_COMMITTER_NAME: 'Test',
    GIT_COMMITTER_EMAIL: 'test@example.com',
  };
}
