import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { copyEnvironment } from '../../src/workspace/copies/environment.ts';
import { ReviewCopy } from '../../src/workspace/copies/review-copy.ts';
import { readSource } from '../../src/workspace/copies/source.ts';
import { Git } from '../../src/workspace/git/git.ts';
import { readPosition } from '../../src/workspace/git/position.ts';
import { Checkout } from '../../src/workspace/snapshots/checkout.ts';
import { treeOfCommit } from '../../src/workspace/snapshots/commit-files.ts';
import { seedStore } from '../../src/workspace/snapshots/seed.ts';
import { openStore } from '../../src/workspace/snapshots/store.ts';
import { type Files, makeFolder, makeRepository, openFolder } from '../support/repository.ts';

/** A checkout with a store of its own. Its start is marked by its first use. */
export function checkoutOf(root: string, { exclude = [], scratch = makeFolder(), earlierScratch } = {}) {
  const places = { gitFolder: join(scratch, 'snapshots.git'), scratch };
  return new Checkout({
    root,
    exclude,
    openStore: () => openStore(root, places, (store) => seedStore(store, root, earlierScratch)),
  });
}

export function makeCheckout(files: Files = {}) {
  const repository = makeRepository(files);
  return { repository, checkout: checkoutOf(repository.dir) };
}

/** A review copy that is not made yet, whose base is the repository as it is now. */
export async function makeCopy(repository, wishes = {}, name = 'judge') {
  const checkout = checkoutOf(repository.dir);
  await checkout.markStart();
  const base = await checkout.snapshot('base');
  const position = await readPosition(repository.dir);
  const anchor = { tree: base.tree, head: position.head, uncommitted: (await checkout.start()).uncommitted };
  const committedTree = await treeOfCommit(
    await checkout.store(),
    new Git(repository.dir),
    anchor,
    position.head,
    await checkout.isLeftOut(),
  );
  const path = join(makeFolder(), name);
  const reopen = () => {
    const copy = new ReviewCopy({
      checkout,
      source: () => readSource(checkout),
      path,
      wishes: wishes && { purpose: 'review', copy: [], task: '', setup: null, ...wishes },
    });
    const prepare = async (candidate, replacements = []) => {
      await checkout.look();
      return copy.prepare(candidate, async () => ({ base, position, committedTree }), replacements);
    };
    return {
      path,
      prepare,
      warm: () => prepare(base),
      alterations: (candidate) => copy.alterations(candidate),
      written: (candidate) => copy.written(candidate),
      remove: () => copy.remove(),
      environment: (env) => copyEnvironment(env, [repository.dir], path),
    };
  };
  return { checkout, base, copy: reopen(), reopen, reviewer: openFolder(path) };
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

/** Mode and content of everything in a folder. */
export function fingerprint(root: string, folder = '') {
  const marks = {};
  for (const name of readdirSync(join(root, folder))) {
    const path = join(folder, name);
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
