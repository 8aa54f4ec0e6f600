import type { Player, World } from 'enbanc';
import { type Bench, benchOf } from '../rules/pairing.ts';

/** Who can hold a lease and who can review it, at one moment. */
export interface Lineup extends Record<'builder' | 'documenter' | 'reviewer', Bench> {
  /** Who reviews where the reviewer's own chain has only the author. */
  others: Player[];
}

export function lineupOf({ seat }: World): Lineup {
  const builder = benchOf(seat('builder'));
  return {
    builder,
    documenter: benchOf(seat('documenter')),
    reviewer: benchOf(seat('reviewer')),
    others: [...builder.players, ...benchOf(seat('lead')).players],
  };
}
