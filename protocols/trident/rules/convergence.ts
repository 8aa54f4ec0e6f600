import { prose } from 'enbanc';
import { PASS_MARK, type Scores, scored } from './dimensions.ts';
import {
  type Impasse,
  isApproved,
  type Limits,
  mustFix,
  type Reviews,
  type Verdict,
  verdictsOf,
} from './gate.ts';

/** A move this large between two reviews suggests that the standard moved, not the design. */
const SWING = 3;

export interface Trigger {
  name: 'convergence' | 'leniency' | 'dispute' | 'swing';
  /** What the Arbiter is asked to look into. */
  concern: string;
}

interface DesignFacts {
  assessment: Verdict;
  /** The scores of the Discriminator's previous review. */
  previousScores: Scores | null;
  /** The Discriminator's suggestions that this version turns down. */
  declined: string[];
}

/** The reasons to call the Arbiter on a design. With none it is not called, and several make one call. */
export function designTriggers({ assessment, previousScores, declined }: DesignFacts): Trigger[] {
  const triggers: Trigger[] = [];
  if (assessment.passed) {
    const concern = 'The Discriminator finds the design ready. Is that convergence real?';
    triggers.push({ name: 'convergence', concern });
  }
  if (previousScores && isAllHigh(previousScores) && isAllHigh(assessment.scores)) {
    const concern = 'Two reviews in a row scored everything 9 or more. Is the Discriminator lenient?';
    triggers.push({ name: 'leniency', concern });
  }
  if (declined.length > 0) {
    const concern = `The Generator declined these suggestions. Settle each: ${declined.join(' / ')}`;
    triggers.push({ name: 'dispute', concern });
  }
  const moves = swings(previousScores ?? {}, assessment.scores);
  if (moves.length > 0) {
    const concern = `Scores swung (${moves.join(', ')}). Did the design change that much, or the standard?`;
    triggers.push({ name: 'swing', concern });
  }
  return triggers;
}

/** `history` has the reviews of each version that counts against the cap, the newest last. */
export function designImpasse(history: Reviews[], { maxVersions, maxStalls }: Limits): Impasse | null {
  if (history.slice(-1).every(isApproved)) return null;
  if (history.length >= maxVersions) {
    return {
      kind: 'versions',
      text: `The design has not converged in ${prose.counted(history.length, 'version')}.`,
    };
  }
  const distances = history.map(distanceFromGate);
  const stalls = distances.length - 1 - distances.indexOf(Math.min(...distances));
  if (stalls < maxStalls) return null;
  return {
    kind: 'stall',
    text: `The design has stalled: ${prose.counted(stalls, 'revision')} came no nearer.`,
  };
}

function isAllHigh(scores: Scores): boolean {
  return scored(scores).every(({ score }) => score >= PASS_MARK);
}

function swings(before: Scores, after: Scores): string[] {
  return scored(after).flatMap(({ dimension, name, score }) => {
    const earlier = before[dimension] ?? score;
    return Math.abs(score - earlier) >= SWING ? `${name} ${earlier} to ${score}` : [];
  });
}

/** Points under the pass mark, and open must-fix issues. */
function distanceFromGate(reviews: Reviews): number {
  const verdicts = verdictsOf(reviews);
  const shortfall = verdicts
    .flatMap(({ scores }) => scored(scores))
    .reduce((sum, { score }) => sum + Math.max(0, PASS_MARK - score), 0);
  return shortfall + verdicts.flatMap(mustFix).length;
}
