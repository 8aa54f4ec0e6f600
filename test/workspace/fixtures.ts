import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Checkout } from '../../src/workspace/checkout.ts';
import { ReviewCopy } from '../../src/workspace/review-copy.ts';
import { type Files, makeFolder, makeRepository, openFolder } from '../support/repository.ts';

export function checkoutOf(root: string, options = {}) {
  return new Checkout({ root, runId: 'run-1', scratch: makeFolder(), exclude: [], ...options });
}

export function makeCheckout(files: Files = {}) {
  const repository = makeRepository(files);
  return { repository, checkout: checkoutOf(repository.dir) };
}

/** A review copy that is not made yet, whose base is the repository as it is now. */
export async function makeCopy(repository, dependencies = { copy: [], setup: null }, name = 'judge') {
  const checkout = checkoutOf(repository.dir);
  const base = await checkout.snapshot('base');
  const options = { root: repository.dir, path: join(makeFolder(), name), base, dependencies };
  const reopen = () => new ReviewCopy(options);
  return { checkout, base, copy: reopen(), reopen, reviewer: openFolder(options.path) };
}

/** Staged, unstaged, untracked and stashed work, and a second branch. */
export function leaveWorkInProgress(repository) {
  repository.write({ 'staged.txt': 'one\n', 'unstaged.txt': 'one\n' });
  repository.commit('More');
  repository.git('branch', 'other');
  repository.write({ 'unstaged.txt': 'stashed\n' });
  repository.git('stash');
  repository.write({ 'staged.txt': 'staged\n' });
  repository.git('add', 'staged.txt');
  repository.write({
    'staged.txt': 'staged, then edited\n',
    'unstaged.txt': 'two\n',
    'untracked.txt': 'new\n',
  });
}

/** Mode and content of everything in a folder, apart from the objects and refs that snapshots add. */
export function fingerprint(root: string, folder = '') {
  const marks = {};
  for (const name of readdirSync(join(root, folder))) {
    const path = join(folder, name);
    if (/^(\.git\/)?(objects|refs\/enbanc)$/.test(path)) continue;
    const file = join(root, path);
    const stats = lstatSync(file);
    if (stats.isDirectory()) Object.assign(marks, fingerprint(root, path));
    else if (stats.isSymbolicLink()) marks[path] = `link ${readlinkSync(file)}`;
    else marks[path] = `${stats.mode} ${createHash('sha1').update(readFileSync(file)).digest('hex')}`;
  }
  return marks;
}

export function shell(cwd: string, line: string, env = process.env) {
  return execFileSync('sh', ['-ec', line], { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
}
