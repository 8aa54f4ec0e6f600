import { counted, formatUsd } from '../base/quantities.ts';
import { placeOf } from '../engine/findings/ledger.ts';
import { costOf, currentIteration, runningTurns, waitingGate } from '../engine/state/queries.ts';
import type { DecidedGate, IterationRecord, RunState } from '../engine/state/state.ts';
import type { Finding, Review } from '../engine/vocabulary.ts';
import { oneLine } from './plain.ts';

/** Whole marks as they are; else two decimals, or three where a miss would look equal to its bound. */
export function score(value: number, missedBound?: number): string {
  if (value > 1 && Number.isInteger(value)) return String(value);
  const rounded = value.toFixed(2);
  return rounded === missedBound?.toFixed(2) ? value.toFixed(3) : rounded;
}

export function cost({ turns }: Pick<RunState, 'turns'>): string {
  const { usd, pricedTurns, unpricedTurns } = costOf(turns);
  if (pricedTurns === 0) return 'cost unknown';
  return unpricedTurns > 0 ? `${formatUsd(usd)} + unknown` : formatUsd(usd);
}

/** `pass 0.90`; empty for a review without a vote. */
export function vote(review: Review): string {
  return [review.vote, review.score === null ? null : score(review.score)].filter(Boolean).join(' ');
}

export function place(finding: Finding): string {
  return oneLine(placeOf(finding));
}

export function gateResult(gate: Omit<DecidedGate, 'key'>): string {
  return `${gateVerb(gate)}: ${oneLine(gate.override?.reason ?? gate.decision.explanation)}`;
}

export function gateVerb({ passed, override }: Omit<DecidedGate, 'key'>): string {
  return `${passed ? 'passed' : 'blocked'}${override ? ' by override' : ''}`;
}

export function nameOf({ number, label }: IterationRecord): string {
  return label?.name ?? `iteration ${number}`;
}

/** `iteration 2/3`, or what the protocol calls it. */
export function iterationText(state: RunState): string {
  const { maxIterations } = state.caps;
  if (state.plan.tasks) {
    const passed = [...state.tasks.values()].filter(({ ended }) => ended?.type === 'task.passed');
    return `${passed.length} of ${counted(state.tasks.size, 'task')} passed`;
  }
  return (
    currentIteration(state)?.label?.name ??
    `iteration ${state.iteration}${maxIterations === null ? '' : `/${maxIterations}`}`
  );
}

/** Why nothing new starts, or null while the run is free to go on. */
export function pauseReason(state: RunState): string | null {
  const { paused, frozen, held } = state.controls;
  const gate = waitingGate(state);
  if (frozen) return 'frozen';
  if (gate) return gate.hold === 'dissent' ? 'paused: judges disagree' : 'paused at the gate';
  if (held.size > 0) return `paused before ${[...held.values()].join(' and ')}`;
  if (!paused) return null;
  return runningTurns(state).length > 0 ? 'pausing after this turn' : 'pausing';
}

/** A moment within the next day, by the local clock. */
export function clockTime(moment: Date): string {
  const day = moment.toDateString() === new Date().toDateString() ? '' : ' tomorrow';
  return `${moment.toTimeString().slice(0, 8)}${day}`;
}
