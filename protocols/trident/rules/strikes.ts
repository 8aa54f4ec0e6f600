import { type Candidate, prose } from 'enbanc';
import { type Impasse, isApproved, type Limits, type Reviews, type Verdict, verdictsOf } from './gate.ts';

export const LAST_ROUND = 3;
const MOST_FIXES_IN_LAST_ROUND = 3;

/** Where an implementation stands between submissions. */
export interface RoundState {
  round: number;
  /** How often the Arbiter or a red check has sent the work back in this round. */
  refusals: number;
}

/** Work that was put before the reviewers, and what became of it. */
export interface Submission {
  round: number;
  /** The Generator's reply. Null when the work was reviewed as it stood. */
  account: string | null;
  candidate: Candidate;
  reviews: Reviews;
  /** What the operator did at its gate, if anything. */
  operatorNote: string;
}

/** Counts one submission's reviews. Only the Discriminator's FAIL uses up a round, and it has no vote in the last. */
export function advance(state: RoundState, reviews: Reviews): RoundState {
  const { round, refusals } = state;
  if (isApproved(reviews) || isUnverified(reviews)) return state;
  if (round < LAST_ROUND && reviews.assessment?.passed === false) return { round: round + 1, refusals: 0 };
  return { round, refusals: refusals + 1 };
}

export function strikesUsed(state: RoundState): number {
  return isStruckOut(state) ? LAST_ROUND : state.round - 1;
}

/** The Arbiter confirms each pass of the Discriminator's unless a check is red. In the last round it reviews alone. */
export function callsArbiter(assessment: Verdict | null, isRed: boolean): boolean {
  return assessment === null || (assessment.passed && !isRed);
}

/** `state` already counts these reviews. */
export function applyImpasse(state: RoundState, reviews: Reviews, limits: Limits): Impasse | null {
  const { round, refusals } = state;
  if (isApproved(reviews)) return null;
  if (isUnverified(reviews)) {
    const text =
      'The scores are unverified: a reviewer could not run the work, and saw no evidence of a run.';
    return { kind: 'unverified', text };
  }
  if (isStruckOut(state)) {
    return { kind: 'third-strike', text: 'Third strike: the Arbiter still refuses after three fixes.' };
  }
  if (round === LAST_ROUND || refusals < limits.maxArbiterFails) return null;
  const text = `In round ${round}, work that the Discriminator passed was refused ${prose.counted(refusals, 'time')}.`;
  return { kind: 'refusals', text };
}

/** The last round opens with a review, so three fixes make four refusals. */
export function isStruckOut({ round, refusals }: RoundState): boolean {
  return round === LAST_ROUND && refusals > MOST_FIXES_IN_LAST_ROUND;
}

/** A reviewer could not run the work, which no change to the code would cure. */
export function isUnverified(reviews: Reviews): boolean {
  return verdictsOf(reviews).some(({ level }) => level === 3);
}
