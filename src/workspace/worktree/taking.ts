import { shellWord } from '../shell-word.ts';
import type { PlacedWorktree, Worktree } from './worktree.ts';

/** How to bring a run's result into the user's checkout. The commands are indented, and work from any folder. */
export function takingInstructions({ path, worktree }: PlacedWorktree): string[] {
  const { branch, origin, originCommit, startCommit, submodules } = worktree;
  const enter = `cd ${shellWord(origin)}`;
  const steps =
    startCommit === originCommit
      ? [
          `The result is on the branch ${branch}. Take it with:`,
          `  ${enter} && git merge ${shellWord(branch)}`,
        ]
      : [
          `The result is on the branch ${branch}, after your uncommitted work. Add it to your files with:`,
          `  ${enter} && ${applyCommand(worktree)}`,
        ];
  const caveats = submodules.map(
    (folder) =>
      `A change inside the submodule ${folder} is not on the branch. Copy it from ${path}/${folder}.`,
  );
  return [...steps, ...caveats];
}

/**
 * Git merges nothing into files with uncommitted changes. A patch applies whole or not at all, and leaves the
 * index alone. Unlike `git diff`, `diff-tree` writes the same patch whatever the user's config says.
 */
function applyCommand({ branch, startCommit }: Worktree): string {
  const range = `${startCommit.slice(0, 12)} ${shellWord(branch)}`;
  return `git diff-tree --binary ${range} | git apply --whitespace=nowarn`;
}
