import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { judgedIterations } from '../../src/engine/state/queries.ts';
import type { IterationRecord, RunState } from '../../src/engine/state/state.ts';
import type { Citation } from '../../src/engine/vocabulary.ts';
import { gateResult, nameOf } from '../../src/reports/facts.ts';
import type { MenuItem } from '../state/dialog-kinds.ts';
import { getTerminal } from '../state/terminal.ts';
import { refuse } from '../state/toast.ts';
import { askToRewind, openRewind } from './second-thoughts.ts';

// What the inspector and the diff both do with the iteration that they show.

export function stepIteration(
  records: IterationRecord[],
  from: number,
  step: 1 | -1,
  show: (iteration: number) => void,
): void {
  const isBeyond = ({ number }: IterationRecord): boolean => (number - from) * step > 0;
  const target = step === 1 ? records.find(isBeyond) : records.findLast(isBeyond);
  if (target) show(target.number);
  else refuse(`There is no ${step === 1 ? 'later' : 'earlier'} iteration.`);
}

/** The iterations that one can be compared with, the latest first. */
export function otherIterations(
  run: RunState,
  shown: number,
  choose: (iteration: number) => void,
): MenuItem[] {
  return run.iterations
    .filter(({ number, candidate }) => number !== shown && candidate)
    .reverse()
    .map((record) => ({
      label: `${nameOf(record)}${record.gate ? `, ${gateResult(record.gate)}` : ''}`,
      choose: () => choose(record.number),
    }));
}

export function comparisonMenu(items: MenuItem[]): { title: string; items: MenuItem[] } | string {
  return items.length > 0 ? { title: 'Compare with', items } : 'There is nothing to compare it with yet.';
}

export function rewindTo(run: RunState, shown: number): void {
  if (judgedIterations(run).some(({ number }) => number === shown)) askToRewind(shown);
  else openRewind();
}

/** Opens a place in the user's files, or else a file of the run's. */
export function openInEditor({ plan }: RunState, place: Citation | undefined, otherwise?: string): void {
  const path = place?.file === undefined ? otherwise : join(plan.repository.root, place.file);
  if (!path) refuse('Choose a turn, a finding or a line first.');
  else if (existsSync(path)) getTerminal().edit(path, place?.line ?? null);
  else refuse(`${path} is not there.`);
}
