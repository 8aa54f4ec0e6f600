import { shellWord } from '../../base/shell-word.ts';

export type Result = {
  branch: string;
  /** The user's checkout. */
  origin: string;
  /** The user's HEAD when the worktree was made; null in a repository with no commit. */
  originCommit: string | null;
  /** Where the branch began. */
  startCommit: string;
  /** A file with the whole result, where a merge would not give it. */
  patch: string | null;
};

/** How to bring a run's result into the user's checkout. The command is indented, and works from any folder. */
export function takingInstructions({ branch, origin, originCommit, startCommit, patch }: Result): string[] {
  const inCheckout = (command: string): string => `  cd ${shellWord(origin)} && ${command}`;
  // A patch applies whole or not at all, and leaves the index alone.
  const apply = 'git apply --whitespace=nowarn';
  if (patch !== null) {
    return [
      'Beside uncommitted work, or in a submodule, a merge would not do. Add the result to your files with:',
      inCheckout(`${apply} ${shellWord(patch)}`),
    ];
  }
  const heading = `The result is on the branch ${branch}. Take it with:`;
  if (startCommit === originCommit) return [heading, inCheckout(`git merge ${shellWord(branch)}`)];
  // Unlike `git diff`, `diff-tree` writes the same patch whatever the user's config says.
  return [
    heading,
    inCheckout(`git diff-tree --binary ${startCommit.slice(0, 12)} ${shellWord(branch)} | ${apply}`),
  ];
}
