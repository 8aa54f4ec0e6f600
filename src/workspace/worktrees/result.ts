import { updateUsersIndex } from '../commits/commit.ts';
import { commitText } from '../commits/message.ts';
import { type Work, withWorkStaged } from '../commits/work.ts';
import { WorkspaceError } from '../error.ts';
import type { Git } from '../git/git.ts';
import { contains, findCommit, treeOf, writeCommit } from '../git/history.ts';
import type { Checkout } from '../snapshots/checkout.ts';
import { checkedOutAt, openWorktree } from './linked.ts';

/**
 * Makes the tip of a worktree's branch hold its HEAD and the work, and returns it; null when that is as at the
 * start. The branch only ever moves forward, and no other branch moves. It is an interim commit, with no hooks.
 */
export async function commitResult(
  checkout: Checkout,
  { branch, startCommit }: { branch: string; startCommit: string },
  work: Pick<Work, 'whole' | 'parts'>,
  message: string,
): Promise<string | null> {
  const git = await openWorktree(checkout.root);
  const ref = `refs/heads/${branch}`;
  const holder = await checkedOutAt(git, branch);
  if (holder !== null && holder !== git.folder) {
    throw new WorkspaceError(
      `The result cannot be committed while ${branch} is checked out in ${holder}. Its files are in ${git.folder}.`,
    );
  }

  const tip = await findCommit(git, ref);
  const tree = await withWorkStaged(checkout, work, (staged) => staged.text(['write-tree']));
  const parents = await findParents(git, startCommit, tip ?? startCommit);
  const commit =
    (await commitHolding(git, tree, parents)) ?? (await writeCommit(git, tree, parents, commitText(message)));
  const head = await findCommit(git, 'HEAD');
  await git.text(['update-ref', '-m', 'enbanc: result', ref, commit, tip ?? '']);
  if (holder !== null && head !== null) await updateUsersIndex(git, head, commit);
  return tree === (await treeOf(git, startCommit)) ? null : commit;
}

/** An agent may have rewritten the branch, or carried on from it under another name. */
async function findParents(git: Git, startCommit: string, tip: string): Promise<string[]> {
  const head = await findCommit(git, 'HEAD');
  const carriesOn = head !== null && (await contains(git, head, tip));
  const parents = await git.text(['merge-base', '--independent', startCommit, carriesOn ? head : tip]);
  return parents.split('\n');
}

/** The only parent, when it has the tree already. */
async function commitHolding(git: Git, tree: string, [parent, ...others]: string[]): Promise<string | null> {
  if (parent === undefined || others.length > 0) return null;
  return tree === (await treeOf(git, parent)) ? parent : null;
}
