/**
 * The commands that throw away uncommitted work, rewrite history or publish, with `*` for any text.
 * Denying them stops accidents, not malice.
 */
export const DENIED_GIT = [
  'git reset*--hard*',
  'git clean*',
  'git checkout*',
  'git switch*',
  'git restore*',
  'git stash*',
  'git rebase*',
  'git commit*--amend*',
  'git branch*-D*',
  'git update-ref*',
  'git reflog expire*',
  'git filter-branch*',
  'git push*',
];
