import { listed } from '../../base/quantities.ts';
import { WorkspaceError } from '../error.ts';
import { Git } from '../git/git.ts';
import { findCommit } from '../git/history.ts';
import { findOperation, readPosition } from '../git/position.ts';
import { TRAILER, updateUsersIndex } from './commit.ts';

/** Where a run's branch stood at a gate. */
export interface BranchPoint {
  head: string | null;
  branch: string | null;
}

/**
 * Moves the checkout's branch and index back to a point, and leaves the files. Returns the commit that the branch was
 * at, or null if it has not moved. It may be done again after it was cut off.
 */
export async function takeCommitsBack(
  root: string,
  runId: string,
  point: BranchPoint,
): Promise<string | null> {
  const obstacle = await whyNotTakeBack(root, runId, point);
  if (obstacle) throw new WorkspaceError(obstacle);
  const git = new Git(root);
  const tip = await findCommit(git, 'HEAD');
  if (tip === point.head || tip === null || point.head === null) return null;

  await updateUsersIndex(git, tip, point.head);
  await git.text(['update-ref', '-m', 'enbanc: rewind', 'HEAD', point.head, tip]);
  return tip;
}

/** Only commits that the run made itself, and that nobody else can have, are taken off a branch. */
export async function whyNotTakeBack(
  root: string,
  runId: string,
  point: BranchPoint,
): Promise<string | null> {
  const git = new Git(root);
  const [now, operation] = await Promise.all([readPosition(root), findOperation(root)]);
  if (operation) return `A ${operation} is under way in the checkout. Finish it or abort it, then rewind.`;
  if (now.branch !== point.branch) {
    const back = point.branch ?? `--detach ${now.head?.slice(0, 12)}`;
    return `The checkout is on ${now.branch ?? 'no branch'}, and was on ${point.branch ?? 'none'} at that gate. Run \`git switch ${back}\` first.`;
  }
  if (now.head === point.head) return null;
  const byHand = 'Go back with git, or start a new run.';
  if (!now.head || !point.head || !(await findCommit(git, point.head))) {
    return `The repository lacks the commit that the branch was at then. ${byHand}`;
  }

  const format = `--format=%H%x00%(trailers:key=${TRAILER},valueonly,separator=%x20)%x00%s`;
  const lines = await git.text([
    'log',
    '--no-show-signature',
    '--topo-order',
    format,
    now.head,
    `^${point.head}`,
    '--',
  ]);
  const commits = lines
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split('\0'));
  const foreign = commits.filter(([, step]) => !step?.startsWith(`${runId}/`));
  if (foreign.length > 0) {
    const named = foreign.map(([id, , subject]) => `${id?.slice(0, 8)} "${subject}"`);
    return `A rewind would take back commits that Enbanc did not make: ${listed(named)}. ${byHand}`;
  }

  const contained = commits.map(([id]) => `--contains=${id}`);
  const holders =
    contained.length > 0
      ? await git.text([
          'for-each-ref',
          '--format=%(refname)',
          ...contained,
          'refs/heads',
          'refs/remotes',
          'refs/tags',
        ])
      : '';
  const others = holders
    .split('\n')
    .filter(
      (ref) => ref && ref !== `refs/heads/${now.branch}` && !ref.startsWith(`refs/heads/enbanc/${runId}--`),
    )
    .map((ref) => ref.replace(/^refs\/\w+\//, ''));
  return others.length > 0
    ? `A rewind would take back commits that ${listed(others)} has too. ${byHand}`
    : null;
}
