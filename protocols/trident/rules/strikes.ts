import { type Hearing, isApproved, verdictsOf } from './decision.ts';

export const LAST_ROUND = 3;
const MOST_FIXES_IN_LAST_ROUND = 3;

/** Where an implementation stands between submissions. */
export interface Standing {
  round: number;
  /** Submissions of this round that came back without using it up. */
  refusals: number;
}

/** Only the Discriminator's FAIL uses up a round, and it has no part in the last. */
export function advance(standing: Standing, hearing: Hearing): Standing {
  const { round, refusals } = standing;
  if (isApproved(hearing) || isUnverified(hearing)) return standing;
  if (round < LAST_ROUND && hearing.assessment?.passed === false) return { round: round + 1, refusals: 0 };
  return { round, refusals: refusals + 1 };
}

/** The last round opens with a review, so its fixes are one fewer than its refusals. */
export function isStruckOut({ round, refusals }: Standing): boolean {
  return round === LAST_ROUND && refusals > MOST_FIXES_IN_LAST_ROUND;
}

export function strikesUsed(standing: Standing): number {
  return isStruckOut(standing) ? LAST_ROUND : standing.round - 1;
}

/** A reviewer could not run the work, which no change to the code would cure. */
export function isUnverified(hearing: Hearing): boolean {
  return verdictsOf(hearing).some(({ level }) => level === 3);
}
