import type { Verdict } from '../replies.ts';
import type { Rubric } from '../rubric.ts';
import { unscoredCriteria } from './aggregate.ts';
import type { Ballot } from './decision.ts';
import { breachFigures } from './explanation.ts';
import { comparison, isBelow } from './figures.ts';
import { firstBreach, readPanel } from './panel.ts';
import type { Tally } from './tally.ts';

/** What leaves the gate's answer as it is, but should be known to whoever relies on it. */
export function gateWarnings(tally: Tally, ballots: Ballot[], passed: boolean): string[] {
  const warnings = [
    ...unscoredWarnings(tally),
    ...ballots.flatMap((ballot) => ballotWarnings(tally.rubric, ballot)),
  ];
  if (passed && tally.recommendation === 'reject') {
    warnings.unshift(`the meta-judge's reject is ignored under the ${tally.rubric.gate_policy} policy`);
  }
  return warnings;
}

/** The first bound that a verdict's own scores miss, with figures; null when they meet them all. */
export function missedBound(
  rubric: Rubric,
  verdict: Pick<Verdict, 'score' | 'criterion_scores'>,
): string | null {
  if (isBelow(verdict.score, rubric.score_threshold)) {
    return `score ${comparison(verdict.score, '<', rubric.score_threshold)}`;
  }
  const breach = firstBreach(rubric.criteria, readPanel([verdict]));
  return breach && breachFigures(breach);
}

function unscoredWarnings({ rubric, panel, heard }: Tally): string[] {
  const names = unscoredCriteria(rubric, panel).map(({ name }) => name);
  if (heard === 0 || names.length === 0) return [];
  const unchecked = `nobody scored ${names.join(', ')}: ${names.length === 1 ? 'its floor is' : 'their floors are'} unchecked`;
  if (rubric.aggregation_method !== 'weighted_mean') return [unchecked];
  return [unchecked, 'overall is a plain mean: weights need every criterion scored'];
}

function ballotWarnings(rubric: Rubric, { role, verdict, excused }: Ballot): string[] {
  if (excused) return [];
  if (!verdict) return [`${role} gave no verdict: its seat does not approve`];
  const missed = missedBound(rubric, verdict);
  if (verdict.passed && missed) return [`${role} votes pass despite its own ${missed}`];
  if (!verdict.passed && !missed) return [`${role} votes fail though its scores meet every bound`];
  return [];
}
