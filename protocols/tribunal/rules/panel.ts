import { z } from 'enbanc';
import type { Rubric, RubricCriterion } from '../rubric.ts';

/** A verdict as the rules see it. Verdicts may come from a file, so any part can be missing or malformed. */
export interface PanelSeat {
  /** Null makes the verdict unusable: it keeps its seat, but is not averaged in and does not approve. */
  score: number | null;
  approves: boolean;
  /** By criterion. Null is a report that cannot be read. */
  reports: Map<string, number | null>;
}

export interface FloorBreach {
  criterion: RubricCriterion;
  /** The lowest report; null if one cannot be read. */
  lowest: number | null;
}

const readableSchema = z.number().min(0).max(1).nullable().catch(null);

const looseVerdictSchema = z
  .object({
    score: readableSchema,
    passed: z.boolean().catch(false),
    criterion_scores: z.record(z.string(), readableSchema).catch({}),
  })
  .catch({ score: null, passed: false, criterion_scores: {} });

export function readPanel(verdicts: readonly unknown[]): PanelSeat[] {
  return verdicts.map((verdict) => {
    const { score, passed, criterion_scores } = looseVerdictSchema.parse(verdict);
    return { score, approves: passed && score !== null, reports: new Map(Object.entries(criterion_scores)) };
  });
}

export function usableScores(panel: PanelSeat[]): number[] {
  return panel.map(({ score }) => score).filter((score) => score !== null);
}

export function reportsOn(name: string, panel: PanelSeat[]): (number | null)[] {
  return panel.map(({ reports }) => reports.get(name)).filter((report) => report !== undefined);
}

/** The first criterion, in rubric order, that any one seat puts under its floor. */
export function firstBreach(criteria: RubricCriterion[], panel: PanelSeat[]): FloorBreach | null {
  for (const criterion of criteria) {
    const reports = reportsOn(criterion.name, panel);
    if (!reports.every((report) => report !== null)) return { criterion, lowest: null };
    const lowest = Math.min(...reports);
    if (lowest < criterion.min_pass) return { criterion, lowest };
  }
  return null;
}

/** An empty panel still needs one, so it satisfies no policy. */
export function approvalsNeeded(policy: Rubric['gate_policy'], seats: number): number {
  const needsEveryone = policy === 'strict' || policy === 'unanimous';
  return needsEveryone ? Math.max(seats, 1) : Math.floor(seats / 2) + 1;
}
