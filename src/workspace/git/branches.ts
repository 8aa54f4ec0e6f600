import { Git } from './git.ts';
import { findCommit, writeCommit } from './history.ts';

/** The local branch that `origin/HEAD` names, else `main`, else `master`. */
export async function findDefaultBranch(root: string): Promise<string | null> {
  const git = new Git(root);
  const { output } = await git.attempt(['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']);
  const named = output.toString().trim().replace('refs/remotes/origin/', '');
  for (const branch of [named, 'main', 'master'].filter(Boolean)) {
    if (await tipOf(git, branch)) return branch;
  }
  return null;
}

/** Puts the checkout on a new branch at its HEAD, and returns the commit. No file changes, and twice is harmless. */
export async function enterBranch(root: string, branch: string): Promise<string> {
  const git = new Git(root);
  const start =
    (await findCommit(git, 'HEAD')) ?? (await writeCommit(git, await git.text(['mktree']), [], 'Start'));
  if ((await tipOf(git, branch)) === null) await git.text(['update-ref', `refs/heads/${branch}`, start, '']);
  await pointHeadAt(git, branch);
  return start;
}

export async function pointHeadAt(git: Git, branch: string): Promise<void> {
  await git.text(['symbolic-ref', '-m', `enbanc: moving to ${branch}`, 'HEAD', `refs/heads/${branch}`]);
}

export function tipOf(git: Git, branch: string): Promise<string | null> {
  return findCommit(git, `refs/heads/${branch}`);
}
