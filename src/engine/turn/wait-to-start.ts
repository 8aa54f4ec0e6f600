import { formatDuration, formatUsd } from '../../base/quantities.ts';
import { CHOICES, type Choice, type Question } from '../questions.ts';
import { raise } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { noteFiles } from '../scope/operator-edits.ts';
import { costOf } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import { taskAt } from '../state/tasks.ts';
import { waitForSlot } from '../tasks/slot.ts';

/** What one press of `step` releases: a turn, or all the turns of a jury. */
export interface Unit {
  key: string;
  label: string;
}

/** Waits until the operator and the limits let a turn start. */
export async function waitToStart(execution: Execution, unit: Unit): Promise<void> {
  const { state } = execution;
  for (;;) {
    await waitForSlot(execution, unit.key);
    const limit = reachedLimit(state);
    if (limit) {
      await raise(execution, limit);
      continue;
    }
    await hold(execution, unit);
    // A task that waits for the operator holds up no other.
    const isLeaving =
      execution.ports.audience() === 'headless' && state.questions.some(({ task }) => task === null);
    if (!isHeld(state, unit) && !isLeaving) return;
    await execution.nextEvent();
  }
}

/** Waits until a pause or a freeze lets a unit go. */
export async function waitWhileHeld(execution: Execution, unit: Unit): Promise<void> {
  while (isHeld(execution.state, unit)) {
    await hold(execution, unit);
    await execution.until((state) => !isHeld(state, unit) || !state.controls.held.has(unit.key));
  }
}

async function hold(execution: Execution, unit: Unit): Promise<void> {
  const { state } = execution;
  if (isHeld(state, unit)) await noteFiles(execution);
  if (isHeld(state, unit) && !state.controls.held.has(unit.key)) {
    const task = taskAt(state, unit.key);
    execution.record({
      type: 'step.held',
      unit: unit.key,
      label: task ? `${unit.label} (${task.id})` : unit.label,
    });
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
