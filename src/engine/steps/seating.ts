import type { Pass } from '../pass.ts';
import { ownKey, seatOf } from '../queries.ts';
import type { Player, Seat } from '../vocabulary.ts';

export interface Seating {
  /** Unique among the seats that are taken, and fit for a file's name: `builder-T1`. */
  role: string;
  /** The planned seat whose part, skills and notes it shares. Its agent is told that role. */
  like: string;
  /** By default, whoever has that seat now. */
  player?: Player;
  fallback?: Player[];
}

export function addSeat(pass: Pass, name: string, { role, like, player, fallback }: Seating): void {
  const key = ownKey(name);
  if (pass.finished(key)) return;
  const { pooled: _, ...model } = seatOf(pass.state, like);
  const { agent, model: modelName } = player ?? model;
  const seat: Seat = { ...model, role, like, agent, model: modelName, fallback: fallback ?? model.fallback };
  pass.record({ type: 'seat.added', key, seat });
}

export async function removeSeat(pass: Pass, name: string, role: string): Promise<void> {
  const key = ownKey(name);
  if (pass.finished(key)) return;
  await pass.effect(async () => {
    await pass.ports.workspace.removeCopy(role);
    pass.record({ type: 'seat.removed', key, role });
  });
}
