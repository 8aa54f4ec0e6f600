import { mkdir, realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Dependencies } from '../copy/find-dependencies.ts';
import { WorkspaceError } from '../error.ts';
import { statsAt } from '../folders.ts';
import { Git } from '../git.ts';
import { destinationOf } from '../paths.ts';
import { findCommit, treeOf, treeToCommit, writeCommit } from './commits.ts';
import { furnish } from './furnish.ts';
import { readIndex, resetIndex } from './index-entries.ts';
import { removeWorktree } from './linked.ts';
import type { Worktree } from './worktree.ts';

export type WorktreeOptions = {
  /** The user's checkout, which is only ever read. */
  root: string;
  /** Nothing may be there yet. */
  path: string;
  branch: string;
  dependencies: Dependencies;
};

const START_MESSAGE = 'Keep the work that was uncommitted when the run began';

/** A linked worktree on a new branch, with all the user's work in it. A failure leaves neither behind. */
export async function createWorktree({
  root,
  path,
  branch,
  dependencies,
}: WorktreeOptions): Promise<Worktree> {
  const user = new Git(await realpath(root));
  const folder = await destinationOf(resolve(path));
  if (statsAt(folder, '') !== null) {
    throw new WorkspaceError(`A worktree cannot be made at ${folder}, which exists. Move it away first.`);
  }
  const originCommit = await findCommit(user, 'HEAD');
  const firstCommit =
    originCommit ?? (await writeCommit(user, await user.text(['mktree']), [], START_MESSAGE));
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });

  // This refuses a name that is taken, so the branch that a failure deletes is always our own.
  await user.text(['branch', '--no-track', '--', branch, firstCommit]);
  try {
    await user.text(['worktree', 'add', '--no-checkout', folder, branch]);
    const submodules = await furnish(user.folder, folder, dependencies);
    const startCommit = await commitStart(new Git(folder), branch, originCommit);
    return { branch, origin: user.folder, originCommit, startCommit, submodules };
  } catch (error) {
    await removeWorktree(user, folder);
    await user.text(['update-ref', '-d', `refs/heads/${branch}`]);
    throw error;
  }
}

/** Uncommitted work gets a commit of its own, so that the run's result can be told from it. */
async function commitStart(git: Git, branch: string, originCommit: string | null): Promise<string> {
  const tree = await treeToCommit(git.folder);
  const isCommitted = originCommit !== null && tree === (await treeOf(git, originCommit));
  const parents = originCommit === null ? [] : [originCommit];
  const start = isCommitted ? originCommit : await writeCommit(git, tree, parents, START_MESSAGE);
  await git.text(['update-ref', `refs/heads/${branch}`, start]);
  await resetIndex(git, await readIndex(git));
  return start;
}
