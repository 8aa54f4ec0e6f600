import { ownKey, seatOf } from '../state/queries.ts';
import type { Player, Seat } from '../vocabulary.ts';
import type { Execution } from './execution.ts';

export interface Seating {
  /** Unique among the seats that are taken, and fit for a file's name: `builder-T1`. */
  role: string;
  /** The planned seat whose part, skills and notes it shares. Its agent is told that role. */
  like: string;
  /** By default, whoever has that seat now. */
  player?: Player;
  fallback?: Player[];
}

export function addSeat(execution: Execution, name: string, { role, like, player, fallback }: Seating): void {
  const key = ownKey(name);
  if (execution.finished(key)) return;
  const { pooled: _, ...model } = seatOf(execution.state, like);
  const { agent, model: modelName } = player ?? model;
  const seat: Seat = { ...model, role, like, agent, model: modelName, fallback: fallback ?? model.fallback };
  execution.record({ type: 'seat.added', key, seat });
}

export async function removeSeat(execution: Execution, name: string, role: string): Promise<void> {
  const key = ownKey(name);
  if (execution.finished(key)) return;
  await execution.effect(async () => {
    await execution.ports.workspace.removeCopy(role);
    execution.record({ type: 'seat.removed', key, role });
  });
}
