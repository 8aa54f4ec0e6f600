import { PASS_MARK, type Scores, scored } from './dimensions.ts';
import type { Verdict } from './verdict.ts';

/** A move this large between two reviews suggests that the standard moved, not the design. */
const SWING = 3;

export interface Trigger {
  name: 'convergence' | 'leniency' | 'dispute' | 'swing';
  /** What the Arbiter is asked to look into. */
  concern: string;
}

export interface DesignFacts {
  assessment: Verdict;
  /** Those of the review before. */
  previousScores: Scores | null;
  /** The Discriminator's suggestions that this version turns down. */
  declined: string[];
}

/** Why the Arbiter must hear a design. With none it is not called; several make one call. */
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

/** In apply it hears every pass but one that a red check blocks anyway, and in the last round it sits alone. */
export function callsArbiter(assessment: Verdict | null, isRed: boolean): boolean {
  return assessment === null || (assessment.passed && !isRed);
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
