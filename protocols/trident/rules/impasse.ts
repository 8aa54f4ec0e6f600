import { prose } from 'enbanc';
import { type Hearing, isApproved, verdictsOf } from './decision.ts';
import { PASS_MARK, scored } from './dimensions.ts';
import { isStruckOut, isUnverified, LAST_ROUND, type Standing } from './strikes.ts';
import { mustFix } from './verdict.ts';

export interface Limits {
  maxVersions: number;
  /** In each of rounds 1 and 2. */
  maxArbiterFails: number;
  /** Revisions in a row that come no nearer to the gate. */
  maxStalls: number;
}

/** Why the agents may not go on by themselves. It never approves anything. */
export interface Impasse {
  kind: 'versions' | 'stall' | 'unverified' | 'refusals' | 'third-strike';
  text: string;
}

/** `hearings` are those of the versions that count against the cap, the newest last. */
export function designImpasse(hearings: Hearing[], { maxVersions, maxStalls }: Limits): Impasse | null {
  if (hearings.slice(-1).every(isApproved)) return null;
  if (hearings.length >= maxVersions) {
    return {
      kind: 'versions',
      text: `The design has not converged in ${prose.counted(hearings.length, 'version')}.`,
    };
  }
  const distances = hearings.map(distanceFromGate);
  const stalls = distances.length - 1 - distances.indexOf(Math.min(...distances));
  if (stalls < maxStalls) return null;
  return {
    kind: 'stall',
    text: `The design has stalled: ${prose.counted(stalls, 'revision')} came no nearer.`,
  };
}

/** `standing` has the hearing counted in. */
export function applyImpasse(standing: Standing, hearing: Hearing, limits: Limits): Impasse | null {
  const { round, refusals } = standing;
  if (isApproved(hearing)) return null;
  if (isUnverified(hearing)) {
    const text =
      'The scores are unverified: a reviewer could not run the work, and saw no evidence of a run.';
    return { kind: 'unverified', text };
  }
  if (isStruckOut(standing)) {
    return { kind: 'third-strike', text: 'Third strike: the Arbiter still refuses after three fixes.' };
  }
  if (round === LAST_ROUND || refusals < limits.maxArbiterFails) return null;
  const text = `In round ${round}, work that the Discriminator passed was refused ${prose.counted(refusals, 'time')}.`;
  return { kind: 'refusals', text };
}

/** Points under the pass mark, and open must-fix issues. */
function distanceFromGate(hearing: Hearing): number {
  const verdicts = verdictsOf(hearing);
  const shortfall = verdicts
    .flatMap(({ scores }) => scored(scores))
    .reduce((sum, { score }) => sum + Math.max(0, PASS_MARK - score), 0);
  return shortfall + verdicts.flatMap(mustFix).length;
}
