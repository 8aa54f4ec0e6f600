import { UsageError } from '../base/errors.ts';
import { Git } from '../workspace/git/git.ts';

/** Where the head forks from the base. `names` says what the two are, for a message. */
export async function findMergeBase(
  root: string,
  base: string,
  head: string,
  names: string,
): Promise<string> {
  const git = new Git(root);
  const { ok, output } = await git.attempt(['merge-base', base, head]);
  const isShallow = (await git.text(['rev-parse', '--is-shallow-repository'])) === 'true';
  // Where one side's history is cut off, git may find an older commit than the true merge base.
  if (isShallow && (!ok || (await git.text(['rev-list', '--max-parents=0', `${base}...${head}`, '--'])))) {
    throw new UsageError(
      `${root} is a shallow clone, without the merge base of ${names}. Run \`git fetch --unshallow\`, or give actions/checkout \`fetch-depth: 0\`.`,
    );
  }
  if (ok) return output.toString().trim();
  throw new UsageError(
    `${names} share no history in ${root}. Rebase the one onto the other, then try again.`,
  );
}

export async function isAncestor(root: string, older: string, newer: string): Promise<boolean> {
  return (await new Git(root).attempt(['merge-base', '--is-ancestor', older, newer])).ok;
}

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}
