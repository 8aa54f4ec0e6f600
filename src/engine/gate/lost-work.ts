import { listed } from '../../base/quantities.ts';
import { recoveryCommand } from '../recovery.ts';
import type { Execution } from '../scope/execution.ts';
import { liveIterations } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { ChangedFile, GitPosition } from '../vocabulary.ts';
import { baseOf } from './baseline.ts';

const MOST_NAMED = 8;

/** Names what the files have lost that the operator wrote, or may have written, with the command that restores it. */
export async function lostWorkWarnings(
  { state, ports }: Execution,
  tree: string,
  files: ChangedFile[],
  generated: string[],
  changedByOperator: string[],
): Promise<string[]> {
  const lost = (await ports.workspace.lostWork(tree))
    .map(({ snapshot, paths }) => ({
      snapshot,
      paths: paths.filter((path) => !changedByOperator.includes(path)),
    }))
    .filter(({ paths }) => paths.length > 0);
  const accountedFor = new Set([
    ...files.map(({ path }) => path),
    ...lost.flatMap(({ paths }) => paths),
    ...generated,
  ]);
  // Nothing tells an edit of the operator's during a turn from the author's, so all that was taken back is named.
  const dropped = liveIterations(state)
    .toReversed()
    .flatMap(({ number, candidate }) => {
      const paths = (candidate?.files ?? [])
        .filter(({ path, status }) => status !== 'deleted' && !accountedFor.has(path))
        .map(({ path }) => path);
      for (const path of paths) accountedFor.add(path);
      return candidate && paths.length > 0 ? { number, candidate, paths } : [];
    });
  // To mend a change under review is to rewrite some of it.
  const what = state.plan.change
    ? 'The fix has replaced uncommitted work of yours in'
    : 'Work of yours that was uncommitted is gone from';
  return [
    ...lost.map(
      ({ snapshot, paths }) =>
        `${what} ${listed(paths, MOST_NAMED)}. Get it back with: ${recoveryCommand(snapshot, paths)}`,
    ),
    ...dropped.map(
      ({ number, candidate, paths }) =>
        `What iteration ${number} had in ${listed(paths, MOST_NAMED)} has been taken out. If it was yours, get it back with: ${recoveryCommand(candidate, paths)}`,
    ),
  ];
}

/** What has happened to the user's repository since the run began, which no diff shows. */
export function gitWarnings(state: RunState, now: GitPosition, hasUpstream: boolean): string[] {
  const { position: first } = baseOf(state);
  const landed = state.plan.worktree ? undefined : state.landings.at(-1);
  const position = landed ? { ...first, head: landed.commit, branch: landed.branch } : first;
  // Where the protocol commits, HEAD is meant to move.
  const start = state.plan.commits === null ? position : { ...now, stash: position.stash };
  const moved = [
    now.branch !== start.branch && `the branch is now ${now.branch ?? 'none'}, not ${start.branch ?? 'none'}`,
    now.head !== start.head && `HEAD has moved from ${start.head?.slice(0, 12) ?? 'no commit'}`,
    now.stash !== start.stash &&
      `the stash has changed${start.stash ? ` from ${start.stash.slice(0, 12)}` : ''}`,
    hasUpstream && 'commits have come from upstream, which are not judged',
  ].filter(Boolean);
  return moved.length > 0 ? [`Since the run began, ${moved.join(' and ')}.`] : [];
}
