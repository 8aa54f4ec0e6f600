import type { RunState, Turn } from '../../src/engine/state/state.ts';
import type { TurnPart } from '../../src/host/replay/archive.ts';
import { showView } from '../state/navigation.ts';
import { getRun } from '../state/run.ts';
import { uiSlice } from '../state/ui.ts';

/** An iteration as a whole, or one of its turns. */
export interface Entry {
  iteration: number;
  turn: number | null;
}

export interface VerdictsPlace extends Entry {
  part: 'reasoning' | TurnPart;
  /** Its place among the turn's findings. */
  finding: number;
  /** What it is compared with. */
  beside: Entry | null;
}

export const verdictsPlace = uiSlice<VerdictsPlace>({
  iteration: 0,
  turn: null,
  part: 'reasoning',
  finding: 0,
  beside: null,
});

/** Opens the inspector at an iteration or a turn, by default with the first blocking finding chosen. */
export function showVerdicts(place: Entry & Partial<VerdictsPlace>, how?: { comesBack: boolean }): void {
  const run = getRun();
  const findings = turnOf(run, place)?.review?.findings ?? [];
  const finding = Math.max(
    0,
    findings.findIndex(({ blocking, id }) => blocking && !run.waivers.has(id)),
  );
  verdictsPlace.set({ part: 'reasoning', finding, beside: null, ...place });
  showView('verdicts', how);
}

export function turnOf({ turns }: RunState, { turn }: Entry): Turn | undefined {
  return turn === null ? undefined : turns.findLast(({ number }) => number === turn);
}
