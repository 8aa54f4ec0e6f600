import { currentIteration, judgedTree } from '../engine/state/queries.ts';
import type { RunState } from '../engine/state/state.ts';
import type { RunRecords } from './records.ts';

/** The paths that have changed since a run passed. For any other run, git is not even loaded. */
export async function changesSincePass(records: RunRecords, state: RunState): Promise<string[]> {
  const tree = judgedTree(state);
  if (!state.outcome || !tree || !currentIteration(state)?.gate?.passed) return [];
  const { changesSince } = await import('./changes-since.ts');
  return (await changesSince(records, state, tree)) ?? [];
}
