import { existsSync } from 'node:fs';
import { cp, mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { layOut } from '../copies/layout.ts';
import type { Wishes } from '../copies/originals.ts';
import { rebuild } from '../copies/rebuild.ts';
import { fillIndex } from '../copies/repository.ts';
import { attachSubmodules, readSource, suppliesFrom } from '../copies/source.ts';
import { StatCache } from '../copies/stat-cache.ts';
import { WorkspaceError } from '../error.ts';
import { statsAt } from '../folders.ts';
import { Git } from '../git/git.ts';
import { emptyTree, findCommit, writeCommit } from '../git/history.ts';
import { addToIndex, intendToAdd, readIndex } from '../git/index-entries.ts';
import { destinationOf } from '../paths.ts';
import type { Checkout } from '../snapshots/checkout.ts';
import { withScratchFolder } from '../snapshots/store.ts';
import { removeWorktree } from './linked.ts';

export type WorktreeOptions = {
  /** It is only ever read. */
  checkout: Checkout;
  /** Nothing may be there yet. */
  path: string;
  branch: string;
  /** Where the branch begins. */
  commit: string;
  wishes: Omit<Wishes, 'purpose' | 'task'>;
};

/** The commit on which a new worktree's branch begins: HEAD, or an empty one in a repository that has none. */
export async function firstCommit(root: string): Promise<{ head: string | null; commit: string }> {
  const git = new Git(root);
  const head = await findCommit(git, 'HEAD');
  return { head, commit: head ?? (await writeCommit(git, await emptyTree(git), [], 'Start')) };
}

/**
 * A linked worktree on a new branch, with the checkout's files as they are. What is uncommitted there is
 * uncommitted here, so none of it reaches a branch. A failure leaves neither worktree nor branch behind.
 */
export async function createWorktree(options: WorktreeOptions): Promise<void> {
  const { checkout, branch, commit } = options;
  const user = new Git(checkout.root);
  const folder = await destinationOf(resolve(options.path));
  if (statsAt(folder, '') !== null) {
    throw new WorkspaceError(`A worktree cannot be made at ${folder}, which exists. Move it away first.`);
  }
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  // This refuses a name that is taken, so the branch that a failure deletes is always our own.
  await user.text(['branch', '--no-track', '--', branch, commit]);
  try {
    await user.text(['worktree', 'add', '--no-checkout', folder, branch]);
    await copyEncryptionKeys(user, new Git(folder));
    await fill(folder, options);
  } catch (error) {
    await discardWorktree(checkout.root, folder, branch);
    throw error;
  }
}

/** Removes a worktree and its branch, or whatever there is of them. */
export async function discardWorktree(root: string, path: string, branch: string): Promise<void> {
  const user = new Git(root);
  await removeWorktree(user, path);
  await user.text(['update-ref', '-d', `refs/heads/${branch}`]);
}

async function fill(folder: string, { checkout, commit, wishes }: WorktreeOptions): Promise<void> {
  const store = await checkout.store();
  const tree = await checkout.currentTree();
  const source = await readSource(checkout);
  await withScratchFolder(store, async (state) => {
    const site = { root: checkout.root, folder, state, store, statCache: new StatCache() };
    const layout = await layOut(site, { tree });
    await rebuild(site, {
      ...(await suppliesFrom(checkout, site, layout, { ...wishes, purpose: 'work', task: '' })),
      layout,
      kept: ['.git'],
      async attachGit() {
        await attachSubmodules(site, source, layout);
        await site.statCache.startIndex(await new Git(folder).path('index'));
        await fillIndex(new Git(folder), { head: commit, skipped: source.top.skipped });
        await trackAsInCheckout(new Git(checkout.root), new Git(folder), layout.files);
      },
    });
  });
}

/** Only the user's index knows of a new submodule, or of a file that was added despite an ignore rule. */
async function trackAsInCheckout(
  user: Git,
  worktree: Git,
  files: ReadonlyMap<string, unknown>,
): Promise<void> {
  const known = new Set(await worktree.records(['ls-files', '-z']));
  const added = (await readIndex(user)).filter(({ path }) => !known.has(path));
  await addToIndex(
    worktree,
    added.filter(({ isSubmodule }) => isSubmodule),
  );
  const paths = added.map(({ path }) => path).filter((path) => files.has(path));
  if (paths.length === 0) return;
  await intendToAdd(worktree, paths);
}

/** git-crypt looks for its keys in each worktree's own part of the user's git folder. */
async function copyEncryptionKeys(user: Git, worktree: Git): Promise<void> {
  const keysOf = (git: Git): Promise<string> => git.path('git-crypt');
  const keys = await keysOf(user);
  if (existsSync(keys)) await cp(keys, await keysOf(worktree), { recursive: true });
}
