import { abandonedKey, waitingGate } from '../queries.ts';
import type { RunState } from '../state.ts';
import { HOLD_NEXT_GATE, reconvene } from '../steps/reconvene.ts';
import { UsageError } from '../usage-error.ts';
import { agentLabel, type Bench, namedSeat, type Ruling } from './command.ts';

export function reassign({ state, resolveAgent }: Bench, name: string, agent: string): Ruling {
  const { role } = namedSeat(state, name);
  const choice = resolveAgent(agent);
  return {
    events: [{ type: 'operator.reassigned', role, ...choice }],
    message: `${role} is played by ${agentLabel(choice)} from its next turn.`,
  };
}

export function retry(state: RunState, name: string): Ruling {
  const { role, part } = namedSeat(state, name);
  const turn = state.lastTurns.get(role);
  const message = `${role} starts its turn again.`;
  if (turn && hasUnfinishedTurn(state, role)) {
    return { events: [{ type: 'operator.retried', role }], message };
  }

  const gate = waitingGate(state);
  if (gate && part !== 'author' && turn?.iteration === gate.iteration) {
    const again = reconvene(state, gate.iteration, [role], `${role} was asked to review again`);
    return { events: [{ type: 'operator.retried', role }, again, HOLD_NEXT_GATE], message };
  }
  throw new UsageError(`${role} has no turn to retry: it is not at work, and has not failed.`);
}

function hasUnfinishedTurn(state: RunState, role: string): boolean {
  const turn = state.lastTurns.get(role);
  if (!turn || turn.state === 'done') return false;
  return !state.steps.has(turn.key) && !state.steps.has(abandonedKey(turn.key));
}
