import { UsageError } from '../../base/errors.ts';
import { currentIteration, hasPassed, pathsOf } from '../../engine/state/queries.ts';
import type { RunState } from '../../engine/state/state.ts';
import type { Candidate } from '../../engine/vocabulary.ts';
import { TRAILER } from '../../workspace/commits/commit.ts';
import { Git } from '../../workspace/git/git.ts';
import { changedPaths } from '../../workspace/snapshots/changes.ts';

/** The commit of the run's result, unless the user has taken it back or the run has gone on since. */
export async function standingCommit(state: RunState): Promise<RunState['committed']> {
  const { outcome, committed } = state;
  return outcome && committed && (await standingLandings(state)).includes(committed) ? committed : null;
}

/**
 * The subjects of the unpushed commits up to a result that hold something that no gate saw. A commit that the user
 * made by hand is none of them if all that it writes is as it was judged.
 */
export async function unjudgedCommits(
  state: RunState,
  { commit, from }: NonNullable<RunState['committed']>,
): Promise<string[]> {
  const git = usersGit(state);
  const { files, position, isExisting } = requirePass(state);
  const { head } = state.plan.change ?? {};
  const lines = async (...args: string[]): Promise<string[]> =>
    (await git.text([...args, '--'])).split('\n').filter(Boolean);
  const range = [commit, '--not', '--remotes', ...(from ? [from] : [])];
  const byProtocol = await lines('rev-list', '--fixed-strings', `--grep=${TRAILER}: ${state.id}/`, ...range);
  const seen = [
    isExisting && head?.of === 'commit' ? head.commit : (position.head ?? []),
    ...byProtocol,
  ].flat();
  const own = new Set(state.landings.flatMap((landing) => (landing.isOwn ? landing.commit : [])));
  const judged = new Set(pathsOf(files));

  const unjudged: string[] = [];
  for (const line of await lines(
    'log',
    '--ignore-missing',
    '--no-show-signature',
    '--format=%H %s',
    ...range,
    ...seen,
  )) {
    const [id = ''] = line.split(' ');
    if (own.has(id)) continue;
    const written = await git.records([
      'diff-tree',
      '-r',
      '-z',
      '-m',
      '--root',
      '--name-only',
      '--no-commit-id',
      id,
    ]);
    const overwritten = new Set(await changedPaths(git, id, commit));
    if (written.some((path) => !judged.has(path) || overwritten.has(path)))
      unjudged.push(`${id.slice(0, 7)}${line.slice(id.length)}`);
  }
  return unjudged;
}

/** The run's commits that a branch of the user's, or their HEAD, still has. */
export async function standingLandings(state: RunState): Promise<RunState['landings']> {
  const git = usersGit(state);
  const standing: RunState['landings'] = [];
  for (const landing of state.landings) {
    const { ok, output } = await git.attempt([
      'rev-list',
      '--max-count=1',
      landing.commit,
      '--not',
      'HEAD',
      '--branches',
      '--',
    ]);
    if (ok && output.length === 0) standing.push(landing);
  }
  return standing;
}

function usersGit(state: RunState): Git {
  const { worktree, repository } = state.plan;
  return new Git(worktree?.origin ?? repository.root);
}

/** The last candidate of a run that has passed. It refuses any other run. */
export function requirePass(state: RunState): Candidate {
  const candidate =
    currentIteration(state)?.candidate ?? state.iterations.findLast((record) => record.candidate)?.candidate;
  if (hasPassed(state) && candidate) return candidate;
  throw new UsageError(
    `${state.id} has not passed (${state.outcome ?? 'it has not finished'}), and only work that has is committed. See \`enbanc status ${state.id}\`.`,
  );
}
