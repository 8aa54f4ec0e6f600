import { type Measure, prose, type RecordedDecision } from 'enbanc';
import type { Judge } from '../jury.ts';
import type { MetaReply, Verdict } from '../replies.ts';
import type { Rubric } from '../rubric.ts';
import type { Settings } from '../settings.ts';
import { unscoredCriteria } from './aggregate.ts';
import { explain, missedBound } from './explanation.ts';
import { comparison, isBelow } from './figures.ts';
import { blockReason } from './gate.ts';
import { usableScores } from './panel.ts';
import type { Tally } from './tally.ts';
import { takeTally } from './tally.ts';

export interface Ballot extends Judge {
  /** Null when the operator went on without this judge: the seat counts, but neither approves nor scores. */
  verdict: Verdict | null;
  /** The judge refused over waived findings only, so its verdict reads as an approval. */
  excused?: boolean;
}

/** The gate's answer on one jury's ballots, in the form that the engine and the screens take. */
export function decide(settings: Settings, ballots: Ballot[], meta: MetaReply | null): RecordedDecision {
  const tally = takeTally({
    rubric: settings.rubric,
    verdicts: ballots.map(({ verdict }) => verdict),
    meta,
    dissent_threshold: settings.dissentThreshold,
  });
  const blocked = blockReason(tally);
  const unearned = blocked === null ? whyUnearned(tally) : null;
  const reason = unearned?.reason ?? blocked;
  const passed = reason === null;
  const votesAreSplit = tally.approvals > 0 && tally.approvals < tally.heard;
  return {
    passed,
    reason,
    explanation: unearned?.explanation ?? explain(tally, blocked),
    dissent: !tally.dissentMet || votesAreSplit,
    score: tally.heard > 0 ? tally.aggregated : null,
    measures: tally.heard > 0 ? measures(tally) : [],
    warnings: ballots.length > 0 ? gateWarnings(tally, ballots, passed) : [],
  };
}

/** A pass by the gate's table that the judges' own figures do not bear out. */
function whyUnearned({ rubric, panel }: Tally): { reason: string; explanation: string } | null {
  const best = Math.max(...usableScores(panel));
  if (isBelow(best, rubric.score_threshold)) {
    return {
      reason: 'low_score',
      explanation: `best judge's score ${comparison(best, '<', rubric.score_threshold)}`,
    };
  }
  const unscored = unscoredCriteria(rubric, panel).map(({ name }) => name);
  if (unscored.length === 0) return null;
  return { reason: 'criterion_unscored', explanation: `nobody scored ${prose.listed(unscored)}` };
}

function measures({ rubric, aggregated, scoreMet, dissent, dissentThreshold, dissentMet }: Tally): Measure[] {
  return [
    { name: 'overall', value: aggregated, bound: rubric.score_threshold, wanted: 'at-least', met: scoreMet },
    { name: 'dissent', value: dissent, bound: dissentThreshold, wanted: 'at-most', met: dissentMet },
  ];
}

/** What leaves the gate's answer as it is, but should be known to whoever relies on it. */
function gateWarnings(tally: Tally, ballots: Ballot[], passed: boolean): string[] {
  const warnings = [
    ...unscoredWarnings(tally),
    ...ballots.flatMap((ballot) => ballotWarnings(tally.rubric, ballot)),
  ];
  if (passed && tally.recommendation === 'reject') {
    warnings.unshift(`the meta-judge's reject is ignored under the ${tally.rubric.gate_policy} policy`);
  }
  return warnings;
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
