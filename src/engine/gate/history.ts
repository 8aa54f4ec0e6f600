import { liveIterations } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { Candidate, SideWorktree } from '../vocabulary.ts';

/** Where a candidate is taken: in an iteration of the checkout, or in a fork. */
export interface Taken {
  iteration: number;
  worktree?: SideWorktree;
}

/** The candidates of the same work that came before one, in order. */
export function earlierCandidates(state: RunState, { iteration, worktree }: Taken): Candidate[] {
  if (worktree) return (state.forkWork.get(worktree.name) ?? []).filter(({ key }) => state.steps.has(key));
  return liveIterations(state).flatMap(({ number, candidate }) =>
    candidate && number < iteration ? candidate : [],
  );
}
