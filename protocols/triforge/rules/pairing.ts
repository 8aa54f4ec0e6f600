import type { Player, Seat } from 'enbanc';

/** Who can play a role: those who share its work, and those who stand in. */
export interface Bench {
  players: Player[];
  fallback: Player[];
}

export function benchOf({ agent, model, alternates = [], fallback }: Seat): Bench {
  return { players: [{ agent, model }, ...alternates], fallback };
}

/** Tasks are dealt round by their place in the plan, so timing has no say in it. */
export function playerAt({ players }: Bench, place: number): Player {
  return players[place % players.length] as Player;
}

/** Who takes over from a builder that died. */
export function successorOf(builder: Player, bench: Bench): Player | null {
  return mostUnlike([builder], [...bench.fallback, ...bench.players]);
}

/** The reviewer's own chain comes first. After it, any of `others` who is no author. */
export function reviewerFor(authors: Player[], reviewers: Bench, others: Player[]): Player | null {
  return mostUnlike(authors, [...reviewers.players, ...reviewers.fallback]) ?? mostUnlike(authors, others);
}

export function isAmong(players: Player[], { agent, model }: Player): boolean {
  return players.some((player) => player.agent === agent && player.model === model);
}

export function nameOf({ agent, model }: Player): string {
  return model ? `${agent}:${model}` : agent;
}

/** Another agent, or else another model of the same. */
function mostUnlike(players: Player[], others: Player[]): Player | null {
  return (
    others.find((other) => players.every(({ agent }) => agent !== other.agent)) ??
    others.find((other) => !isAmong(players, other)) ??
    null
  );
}
