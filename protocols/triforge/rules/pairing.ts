import type { Player, Seat, World } from 'enbanc';

/** Who can play a role: those who share its work, and those who stand in. */
export interface Pool {
  players: Player[];
  fallback: Player[];
}

/** Who can hold a lease and who can review it, at one moment. */
export interface Lineup extends Record<'builder' | 'documenter' | 'reviewer', Pool> {
  /** Who reviews where the reviewer's own pool has only the author. */
  others: Player[];
}

export function lineupOf({ seat }: World): Lineup {
  const builder = poolOf(seat('builder'));
  return {
    builder,
    documenter: poolOf(seat('documenter')),
    reviewer: poolOf(seat('reviewer')),
    others: [...builder.players, ...poolOf(seat('lead')).players],
  };
}

export function poolOf({ agent, model, alternates = [], fallback }: Seat): Pool {
  return { players: [{ agent, model }, ...alternates], fallback };
}

/** Players get tasks round-robin by the tasks' place in the plan, so timing has no effect. */
export function playerAt({ players }: Pool, place: number): Player {
  return players[place % players.length] as Player;
}

/** Who takes over from a builder that died. */
export function successorOf(builder: Player, pool: Pool): Player | null {
  return mostUnlike([builder], [...pool.fallback, ...pool.players]);
}

/** A player who is none of the `authors`: from the reviewer's own pool if possible, and else from `others`. */
export function reviewerFor(authors: Player[], reviewers: Pool, others: Player[]): Player | null {
  return mostUnlike(authors, [...reviewers.players, ...reviewers.fallback]) ?? mostUnlike(authors, others);
}

export function isAmong(players: Player[], { agent, model }: Player): boolean {
  return players.some((player) => player.agent === agent && player.model === model);
}

export function nameOf({ agent, model }: Player): string {
  return model ? `${agent}:${model}` : agent;
}

/** The first of `others` with a different agent from all `players`, or else with a different model. */
function mostUnlike(players: Player[], others: Player[]): Player | null {
  return (
    others.find((other) => players.every(({ agent }) => agent !== other.agent)) ??
    others.find((other) => !isAmong(players, other)) ??
    null
  );
}
