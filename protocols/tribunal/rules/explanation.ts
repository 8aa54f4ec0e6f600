import type { Rubric } from '../rubric.ts';
import { comparison, isBelow } from './figures.ts';
import { type BlockReason, metaAccepts } from './gate.ts';
import { type FloorBreach, firstBreach, readPanel } from './panel.ts';
import type { Tally } from './tally.ts';

/** An explanation has two lines of a narrow scoreboard. */
const LONGEST_NAME = 20;

/** The gate's result for a person: its cause with figures, and any violated floor. */
export function explain(tally: Tally, reason: BlockReason | null): string {
  if (reason === null) {
    return `${overall(tally)}; ${metaAccepts(tally) ? 'meta-judge accepts' : votes(tally)}`;
  }
  if (tally.heard === 0) return 'no judge gave a verdict';
  const floor = tally.breach ? [breachFigures(tally.breach)] : [];
  if (reason === 'criterion_floor') return [...floor, overall(tally)].join('; ');
  return [cause(tally, reason), ...floor].join('; ');
}

export function breachFigures({ criterion, lowest }: FloorBreach): string {
  const letters = [...criterion.name];
  const name =
    letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join('')}…` : criterion.name;
  return `${name} ${lowest === null ? 'unreadable' : comparison(lowest, '<', criterion.min_pass)}`;
}

function cause(tally: Tally, reason: Exclude<BlockReason, 'criterion_floor'>): string {
  switch (reason) {
    case 'low_score':
      return overall(tally);
    case 'meta_override':
      return 'meta-judge rejects';
    case 'bias_detected':
      return 'meta-judge rejects: biased jury';
    case 'dissent_unresolved':
      return disagreement(tally);
  }
}

/** One reason covers scores far apart, a split vote, empty seats, and a jury that agrees to refuse. */
function disagreement(tally: Tally): string {
  const { heard, approvals, approvalsNeeded, panel } = tally;
  if (!tally.dissentMet && tally.recommendation !== 'accept') {
    return `scores differ: ${comparison(tally.dissent, '>', tally.dissentThreshold)}`;
  }
  if (heard < panel.length) return `${votes(tally)}, ${panel.length - heard} absent`;
  if (approvals === 0) return heard === 1 ? 'the only judge votes fail' : `all ${heard} judges vote fail`;
  return `votes split: ${approvals} of ${heard}, ${approvalsNeeded} needed`;
}

function overall({ aggregated, scoreMet, rubric }: Tally): string {
  return `overall ${comparison(aggregated, scoreMet ? '≥' : '<', rubric.score_threshold)}`;
}

function votes({ approvals, panel }: Tally): string {
  return `${approvals} of ${panel.length} approve`;
}

/** The first bound that a verdict's own scores miss, with figures; null when they meet them all. */
export function missedBound(
  rubric: Rubric,
  verdict: { score: number; criterion_scores?: Record<string, number> },
): string | null {
  if (isBelow(verdict.score, rubric.score_threshold)) {
    return `score ${comparison(verdict.score, '<', rubric.score_threshold)}`;
  }
  const breach = firstBreach(rubric.criteria, readPanel([verdict]));
  return breach && breachFigures(breach);
}
