import type { RunState } from '../../src/engine/state/state.ts';
import type { Citation } from '../../src/engine/vocabulary.ts';
import { showView } from '../state/navigation.ts';
import { uiSlice } from '../state/ui.ts';
import { shownIteration } from './turns.ts';

export interface DiffPlace {
  iteration: number;
  /** The key of the submission that is shown in place of the iteration's candidate. */
  submission: string | null;
  /** The iteration that it is compared with, in place of its base. */
  against: number | null;
  /** Where the cursor begins. */
  at?: Citation;
}

export const NO_CANDIDATE = 'There is no candidate yet: the author has not finished.';

export const diffPlace = uiSlice<DiffPlace>({ iteration: 0, submission: null, against: null });

export function showDiff(place: DiffPlace, how?: { comesBack: boolean }): void {
  diffPlace.set({ at: undefined, ...place });
  showView('diff', how);
}

/** The latest work that there is a diff of, up to an iteration. */
export function latestWork(run: RunState, iteration: number): DiffPlace | null {
  if (run.iterations[iteration - 1]?.candidate) return { iteration, submission: null, against: null };
  const submission = [...run.submissions.values()].findLast((each) => each.iteration <= iteration);
  return submission ? { iteration: submission.iteration, submission: submission.key, against: null } : null;
}

export function whyNoDiff(run: RunState): string | null {
  return latestWork(run, shownIteration(run)?.number ?? 0) ? null : NO_CANDIDATE;
}
