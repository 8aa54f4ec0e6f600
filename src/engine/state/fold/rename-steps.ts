import type { EventOf } from '../../journal/events.ts';
import type { RunState } from '../state.ts';

/** Gives steps other keys, wherever the state has them. */
export function renameSteps(state: RunState, { keys, results }: EventOf<'journal.migrated'>): void {
  const renames = new Map(Object.entries(keys));
  const renamed = (key: string): string => renames.get(key) ?? key;
  const rekeyed = <Value>(map: Map<string, Value>): Map<string, Value> =>
    new Map([...map].map(([key, value]) => [renamed(key), value]));

  state.steps = rekeyed(state.steps);
  for (const [key, step] of state.steps) {
    // The release that took these steps had some that no protocol asks for now.
    step.mayLapse = true;
    if (Object.hasOwn(results, key)) step.result = results[key];
  }
  state.setbacks = rekeyed(state.setbacks);
  state.reports = rekeyed(state.reports);
  state.subjects = rekeyed(state.subjects);
  state.submissions = rekeyed(state.submissions);
  for (const [key, submission] of state.submissions) {
    const moved = { ...submission, key };
    state.submissions.set(key, moved);
    const step = state.steps.get(key);
    if (step) step.result = moved;
  }
  for (const turn of state.turns) {
    turn.key = renamed(turn.key);
    turn.submission &&= renamed(turn.submission);
  }
  for (const question of state.questions) question.key = renamed(question.key);
  // What a pause holds back is announced again, under its new key.
  state.controls.held.clear();
  state.controls.released = new Set([...state.controls.released].map(renamed));
}
