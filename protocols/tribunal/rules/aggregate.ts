import type { Rubric, RubricCriterion } from '../rubric.ts';
import { type PanelSeat, reportsOn, usableScores } from './panel.ts';

/** The panel's overall score, from usable verdicts alone; 0 with none. */
export function aggregate(rubric: Rubric, panel: PanelSeat[]): number {
  const scores = usableScores(panel);
  if (scores.length === 0) return 0;
  switch (rubric.aggregation_method) {
    case 'mean':
      return mean(scores);
    case 'median':
      return median(scores);
    case 'min':
      return Math.min(...scores);
    case 'weighted_mean':
      return unscoredCriteria(rubric, panel).length > 0 ? mean(scores) : weightedMean(rubric.criteria, panel);
  }
}

/** Dissent: the distance from the lowest score to the highest. */
export function spread(panel: PanelSeat[]): number {
  const scores = usableScores(panel);
  return scores.length < 2 ? 0 : Math.max(...scores) - Math.min(...scores);
}

export function unscoredCriteria(rubric: Rubric, panel: PanelSeat[]): RubricCriterion[] {
  return rubric.criteria.filter(({ name }) => criterionScores(name, panel).length === 0);
}

export function criterionScores(name: string, panel: PanelSeat[]): number[] {
  const usable = panel.filter(({ score }) => score !== null);
  return reportsOn(name, usable).filter((report) => report !== null);
}

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

function weightedMean(criteria: RubricCriterion[], panel: PanelSeat[]): number {
  const weighted = criteria.map(({ name, weight }) => weight * mean(criterionScores(name, panel)));
  return sum(weighted) / sum(criteria.map(({ weight }) => weight));
}

function median(values: number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  const middle = (sorted.length - 1) / 2;
  return mean(sorted.slice(Math.floor(middle), Math.ceil(middle) + 1));
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
