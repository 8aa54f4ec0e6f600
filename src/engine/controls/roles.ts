import { UsageError } from '../../base/errors.ts';
import { HOLD_NEXT_GATE, redoReviews } from '../gate/redo-reviews.ts';
import { abandonedKey, waitingGate } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import { agentLabel, type CommandContext, type CommandResult, namedSeat } from './command.ts';

export function reassign(
  { state, resolveAgent }: CommandContext,
  name: string,
  agent: string,
): CommandResult {
  const { role } = namedSeat(state, name);
  const choice = resolveAgent(agent);
  return {
    events: [{ type: 'operator.reassigned', role, ...choice }],
    message: `${role} is played by ${agentLabel(choice)} from its next turn.`,
  };
}

export function retry(state: RunState, name: string): CommandResult {
  const { role, part } = namedSeat(state, name);
  const turn = state.lastTurns.get(role);
  const message = `${role} starts its turn again.`;
  if (turn && hasUnfinishedTurn(state, role)) {
    return { events: [{ type: 'operator.retried', role }], message };
  }

  const gate = waitingGate(state);
  if (gate && part !== 'author' && turn?.iteration === gate.iteration) {
    const again = redoReviews(state, gate.iteration, [role], `${role} was asked to review again`);
    return { events: [{ type: 'operator.retried', role }, again, HOLD_NEXT_GATE], message };
  }
  throw new UsageError(`${role} has no turn to retry: it is not at work, and has not failed.`);
}

function hasUnfinishedTurn(state: RunState, role: string): boolean {
  const turn = state.lastTurns.get(role);
  if (!turn || turn.state === 'done') return false;
  return !state.steps.has(turn.key) && !state.steps.has(abandonedKey(turn.key));
}
