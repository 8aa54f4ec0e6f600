import type { RunState } from '../../src/engine/state/state.ts';
import type { Submission } from '../../src/engine/vocabulary.ts';
import { type Rival, rivalsOf } from '../state/rivals.ts';
import { uiSlice } from '../state/ui.ts';
import { showDiff } from './show-diff.ts';

export type Checked = Rival & { work: Submission };

/** The label of the candidate that the keys act on. Null is the one that the run has picked. */
export const chosen = uiSlice<{ label: string | null }>({ label: null });

export function checkedRivals(run: RunState): Checked[] {
  return rivalsOf(run).filter((rival): rival is Checked => rival.work !== undefined);
}

export function chosenRival(run: RunState): Checked | undefined {
  const rivals = checkedRivals(run);
  const named = rivals.find(({ label }) => label === chosen.get().label);
  return named ?? rivals.find(({ work }) => work.key === run.pick?.chosen) ?? rivals[0];
}

export function chooseNeighbour(run: RunState, step: 1 | -1, from = chosenRival(run)): void {
  const labels = checkedRivals(run).map(({ label }) => label);
  chosen.set({ label: labels.at((labels.indexOf(from?.label ?? '') + step) % labels.length) });
}

export function showChosenDiff(run: RunState): void {
  const { work } = chosenRival(run) ?? {};
  if (work) showDiff({ iteration: work.iteration, submission: work.key, against: null }, { comesBack: true });
}
