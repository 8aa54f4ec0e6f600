import type { Board, Mark } from 'enbanc';
import { type Cycle, fixesUsed } from './cycle.ts';
import type { Action } from './replies.ts';

const STEPS = ['request', 'verify', 'result', 'gate', 'close', 'human gate'] as const;
const ACTORS = ['worker', 'reviewer', 'reviewer', 'Enbanc', 'reviewer', 'you'];

/** `at` is the step that is under way. Null is after the last. */
export function boardOf(cycle: Cycle, at: Action | 'gate' | 'human gate' | null): Board {
  const { number, settings } = cycle;
  const reached = at === null ? STEPS.length : STEPS.indexOf(at === 'fix' ? 'request' : at);
  const markOf = (place: number): Mark => {
    if (place === reached) return 'busy';
    return place < reached ? 'good' : 'idle';
  };
  const first = fixesUsed(cycle) > 0 ? 'fix, request' : 'request';
  return {
    counts: [
      { name: 'cycle', value: number, limit: null },
      { name: 'fixes', value: fixesUsed(cycle), limit: settings.maxFixes },
    ],
    tables: [
      {
        title: 'Steps',
        rows: STEPS.map((step, place) => ({
          mark: markOf(place),
          cells: [place === 0 ? first : step, ACTORS[place] ?? ''],
        })),
      },
    ],
  };
}
