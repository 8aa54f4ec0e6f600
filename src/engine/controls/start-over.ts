import type { EventBody } from '../journal/events.ts';
import type { RunState } from '../state/state.ts';

/** Has the protocol begin again, for its own action of that kind. Files, memos and what was settled at the start stay. */
export function startOver(state: RunState, why: string): EventBody[] {
  const keys = [...state.steps.keys()].filter((key) => !key.startsWith('baseline/'));
  return [{ type: 'run.restarted' }, { type: 'steps.superseded', keys, why }];
}
