import type { EventBody } from '../events.ts';
import { listed } from '../quantities.ts';
import { candidateKey, escalationKey, keysFrom, seatOf } from '../queries.ts';
import type { RunState } from '../state.ts';

/** Goes with a supersession at a gate that the operator was looking at, so that they see the new one too. */
export const HOLD_NEXT_GATE: EventBody = { type: 'operator.held-next-gate', escalate: false };

/** Takes an iteration back to its reviews. Those of `roles` are given again, as is all that was built on them. */
export function reconvene(state: RunState, iteration: number, roles: string[], why: string): EventBody {
  const stands = (key: string): boolean => {
    // The operator answered in view of the old reviews.
    if (key === escalationKey(iteration)) return false;
    const role = state.steps.get(key)?.turn?.role;
    return role === undefined || (seatOf(state, role).part === 'reviewer' && !roles.includes(role));
  };
  const keys = keysFrom(state, candidateKey(iteration)).filter((key) => !stands(key));
  return { type: 'steps.superseded', keys, why };
}

/** Sets aside a candidate's checks, reviews and gate, because its files have changed. */
export function outdate(state: RunState, iteration: number, paths: string[]): EventBody[] {
  const keys = keysFrom(state, candidateKey(iteration));
  return [
    { type: 'candidate.outdated', iteration, paths },
    { type: 'steps.superseded', keys, why: `${listed(paths)} changed after the review` },
  ];
}
