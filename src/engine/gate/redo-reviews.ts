import { listed } from '../../base/quantities.ts';
import type { EventBody } from '../journal/events.ts';
import {
  amendmentKey,
  escalationKey,
  iterationRecord,
  keysBuiltOn,
  ownKey,
  recordsKey,
  seatOf,
} from '../state/queries.ts';
import type { RunState } from '../state/state.ts';

/** Goes with a supersession at a gate that the operator was looking at, so that they see the new one too. */
export const HOLD_NEXT_GATE: EventBody = { type: 'operator.held-next-gate', escalate: false };

/** Takes an iteration back to its reviews. Those of `roles` are given again, as is all that was built on them. */
export function redoReviews(state: RunState, iteration: number, roles: string[], why: string): EventBody {
  const { candidateKey } = iterationRecord(state, iteration);
  const since = keysBuiltOn(state, candidateKey);
  const turnKeys: string[] = [];
  const builtOnThem: string[] = [];
  let isAfterReview = false;
  for (const key of since) {
    const turn = state.steps.get(key)?.turn;
    if (turn) {
      const isReviewer = seatOf(state, turn.role).part === 'reviewer';
      if (roles.includes(turn.role) || (isAfterReview && !isReviewer)) turnKeys.push(key);
      isAfterReview ||= isReviewer;
    } else if (
      turnKeys.length > 0 &&
      [ownKey(''), recordsKey(''), amendmentKey(candidateKey)].some((start) => key.startsWith(start))
    ) {
      builtOnThem.push(key);
    }
  }
  const isPartOfTurn = (key: string): boolean =>
    turnKeys.some((turnKey) => `${key}/`.startsWith(`${turnKey}/`));
  // The operator answered an escalation in view of the old reviews.
  const keys = since.filter(
    (key) => isPartOfTurn(key) || builtOnThem.includes(key) || key === escalationKey(state, iteration),
  );
  return { type: 'steps.superseded', keys, why };
}

/** Sets aside a candidate's checks, reviews and gate, because its files have changed. */
export function outdate(state: RunState, iteration: number, paths: string[]): EventBody[] {
  return examineAgain(state, iteration, `${listed(paths)} changed after the review`, paths);
}

/** The same for any reason. */
export function examineAgain(
  state: RunState,
  iteration: number,
  why: string,
  paths: string[] = [],
): EventBody[] {
  const keys = keysBuiltOn(state, iterationRecord(state, iteration).candidateKey);
  return [
    { type: 'candidate.outdated', iteration, paths },
    { type: 'steps.superseded', keys, why },
  ];
}
