import { WorkspaceError } from '../error.ts';
import type { Git } from '../git.ts';
import { findCommit, treeOf, treeToCommit, writeCommit } from './commits.ts';
import { readIndex, resetIndex } from './index-entries.ts';
import { checkedOutAt, openWorktree } from './linked.ts';
import type { Worktree } from './worktree.ts';

/**
 * Makes the tip of the run's branch hold the worktree's files, and returns it; null when they are as at the
 * start. The branch only ever moves forward, and no other branch moves.
 */
export async function commitResult({
  path,
  worktree: { branch, startCommit },
  message,
}: {
  path: string;
  worktree: Pick<Worktree, 'branch' | 'startCommit'>;
  message: string;
}): Promise<string | null> {
  const git = await openWorktree(path);
  const ref = `refs/heads/${branch}`;
  const holder = await checkedOutAt(git, branch);
  if (holder !== null && holder !== git.folder) {
    throw new WorkspaceError(
      `The result cannot be committed while ${branch} is checked out in ${holder}. Its files are in ${path}.`,
    );
  }

  const tip = await findCommit(git, ref);
  const tree = await treeToCommit(git.folder);
  const parents = await findParents(git, startCommit, tip ?? startCommit);
  const commit =
    (await commitHolding(git, tree, parents)) ?? (await writeCommit(git, tree, parents, message));
  await git.text(['update-ref', '-m', 'enbanc: result', ref, commit, tip ?? '']);
  if (holder !== null) await resetIndex(git, await readIndex(git));
  return tree === (await treeOf(git, startCommit)) ? null : commit;
}

/** An agent may have rewritten the branch, or carried on from it under another name. */
async function findParents(git: Git, startCommit: string, tip: string): Promise<string[]> {
  const head = await findCommit(git, 'HEAD');
  const carriesOn = head !== null && (await git.attempt(['merge-base', '--is-ancestor', tip, head])).ok;
  const parents = await git.text(['merge-base', '--independent', startCommit, carriesOn ? head : tip]);
  return parents.split('\n');
}

/** The only parent, when it has the tree already. */
async function commitHolding(git: Git, tree: string, [parent, ...others]: string[]): Promise<string | null> {
  if (parent === undefined || others.length > 0) return null;
  return tree === (await treeOf(git, parent)) ? parent : null;
}
