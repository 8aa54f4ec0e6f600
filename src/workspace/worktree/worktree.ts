/** A linked git worktree in which one run works, on a branch of its own. */
export type Worktree = {
  branch: string;
  /** The user's checkout. */
  origin: string;
  /** The user's HEAD when the worktree was made; null in a repository with no commit. */
  originCommit: string | null;
  /** The branch's tip once the worktree was ready. It differs from `originCommit` by the uncommitted work. */
  startCommit: string;
  /** Folders whose files were copied from a submodule. No commit on the branch can hold a change to them. */
  submodules: string[];
};

export type PlacedWorktree = { path: string; worktree: Worktree };
