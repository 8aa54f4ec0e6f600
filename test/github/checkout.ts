import { execFileSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { startGitHub } from '../support/github.ts';
import { makeFolder, makeRepository, openFolder } from '../support/repository.ts';

/** Sixty numbered lines, with some replaced. */
export function cart(changes = {}) {
  return Array.from({ length: 60 }, (_, index) => `${changes[index + 1] ?? `line ${index + 1}`}\n`).join('');
}

/** A checkout whose origin is the stand-in, with this process's environment pointed at it. */
export async function makeCheckout() {
  const github = await startGitHub();
  onTestFinished(() => {
    github.close();
    vi.unstubAllEnvs();
  });
  const home = makeFolder();
  setEnv({
    ...github.env,
    HOME: home,
    XDG_CONFIG_HOME: home,
    GIT_CONFIG_NOSYSTEM: '1',
    GH_REPO: '',
    GITHUB_ACTIONS: '',
  });
  const repository = withCommits(makeRepository({ 'cart.js': cart() }));
  github.addRemote(repository.dir);

  /** Another clone, in which someone else works. */
  const clone = (...flags) => {
    const other = withCommits(openFolder(makeFolder()));
    other.git('clone', '--quiet', ...flags, `file://${github.bare}`, '.');
    return other;
  };
  /** A colleague's pull request, whose commits the checkout lacks. */
  const propose = (files = { 'cart.js': cart({ 10: 'changed' }) }, fields = {}) => {
    const colleague = clone();
    const head = colleague.add(files);
    colleague.git('push', '--quiet', 'origin', 'HEAD:refs/heads/feature');
    return { colleague, head, pull: github.addPull({ branch: 'feature', ...fields }) };
  };
  return { ...repository, github, clone, propose };
}

export function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

export function hideGh() {
  const folder = makeFolder();
  symlinkSync(findProgram('git'), join(folder, 'git'));
  setEnv({ PATH: folder });
}

export function findProgram(name) {
  return execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim();
}

export function writeScript(path, script) {
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** The message of the `UsageError` that the promise must end in. */
export async function refusalOf(promise) {
  const error = await promise.catch((caught) => caught);
  expect(error).toBeInstanceOf(UsageError);
  return error.message;
}

function withCommits(repository) {
  const add = (files, message = 'Change') => {
    repository.write(files);
    repository.commit(message);
    return repository.git('rev-parse', 'HEAD');
  };
  return { ...repository, add };
}
