import { formatDuration, formatUsd } from '../../base/quantities.ts';
import { CHOICES, type Choice, type Question } from '../questions.ts';
import { raise } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { noteFiles } from '../scope/operator-edits.ts';
import { costOf } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';

/** What one press of `step` releases: a turn, or all the turns of a jury. */
export interface Unit {
  key: string;
  label: string;
}

/** Waits until the operator and the limits let a turn start. */
export async function waitToStart(execution: Execution, unit: Unit): Promise<void> {
  const { state } = execution;
  for (;;) {
    const limit = reachedLimit(state);
    if (limit) {
      await raise(execution, limit);
      continue;
    }
    if (isHeld(state, unit)) await noteFiles(execution);
    if (isHeld(state, unit) && !state.controls.held.has(unit.key)) {
      execution.record({ type: 'step.held', unit: unit.key, label: unit.label });
    }
    const isLeaving = execution.ports.audience() === 'headless' && state.questions.length > 0;
    if (!isHeld(state, unit) && !isLeaving) return;
    const { seq } = state;
    await execution.until((now) => now.seq > seq);
  }
}

function isHeld({ controls }: RunState, unit: Unit): boolean {
  return controls.frozen || (controls.paused && !controls.released.has(unit.key));
}

function reachedLimit(state: RunState): Question | null {
  const { budgetUsd, totalMs } = state.caps;
  const spent = budgetUsd === null ? 0 : costOf(state.turns).usd;
  if (budgetUsd !== null && spent >= budgetUsd) {
    const text = `The budget of ${formatUsd(budgetUsd)} is used up: ${formatUsd(spent)} so far.`;
    return limitQuestion(text, { id: 'raise-budget', label: 'Go on with a higher budget', needs: 'amount' });
  }
  if (totalMs !== null && state.workedMs >= totalMs) {
    const text = `The time limit of ${formatDuration(totalMs)} is reached.`;
    return limitQuestion(text, {
      id: 'raise-time-limit',
      label: 'Go on with a higher limit',
      needs: 'duration',
    });
  }
  return null;
}

function limitQuestion(text: string, raiseIt: Choice): Question {
  return { key: 'limit', kind: 'limit', text, detail: '', role: null, choices: [raiseIt, CHOICES.stop] };
}
