import { type Candidate, type Finding, prompts, type RecordedDecision } from 'enbanc';
import template from './prompts/digest.md';
import { type MetaReply, metaReview } from './replies.ts';
import type { Rubric } from './rubric.ts';
import { criterionScores, mean } from './rules/aggregate.ts';
import type { Ballot } from './rules/decision.ts';
import { comparison } from './rules/figures.ts';
import { readPanel } from './rules/panel.ts';
import type { Settings } from './settings.ts';

/** One iteration, as far as its gate. */
export interface JudgedRound {
  candidate: Candidate;
  ballots: Ballot[];
  meta: MetaReply | null;
  /** The final one, in which a red check outranks the jury. */
  decision: RecordedDecision;
  override: { passed: boolean; reason: string } | null;
}

/** What the actor is told about the last iteration. */
export function digest(
  { rubric }: Settings,
  { candidate, ballots, meta, decision, override }: JudgedRound,
): string {
  const failed = prompts.checkViews(candidate).filter(({ passed }) => !passed);
  return prompts
    .fill(template, {
      failedChecks: failed.toSorted((left, right) => Number(left.advisory) - Number(right.advisory)),
      gatePassed: decision.passed,
      explanation: decision.explanation,
      overall: decision.score?.toFixed(2),
      threshold: rubric.score_threshold,
      dissent: decision.dissent,
      override,
      standings: standings(rubric, ballots),
      judges: ballots.flatMap(judgeView),
      absent: ballots
        .filter(({ verdict }) => !verdict)
        .map(({ role }) => role)
        .join(', '),
      meta: meta && { opinion: metaReview(meta).summary, sawBias: meta.bias_detected },
    })
    .trim();
}

/** The scored criteria, weakest first: by how far the lowest score stands from the floor. */
function standings({ criteria }: Rubric, ballots: Ballot[]): string {
  const panel = readPanel(ballots.map(({ verdict }) => verdict));
  return criteria
    .map(({ name, min_pass }) => ({ name, floor: min_pass, scores: criterionScores(name, panel) }))
    .filter(({ scores }) => scores.length > 0)
    .map((criterion) => ({ ...criterion, lowest: Math.min(...criterion.scores) }))
    .toSorted((left, right) => left.lowest - left.floor - (right.lowest - right.floor))
    .map(({ name, floor, scores, lowest }) => {
      const figures =
        lowest < floor ? `${comparison(lowest, '<', floor)}, under its floor` : lowest.toFixed(2);
      return `- ${name}: lowest ${figures}; mean ${mean(scores).toFixed(2)}`;
    })
    .join('\n');
}

function judgeView({ role, verdict }: Ballot): object[] {
  if (!verdict) return [];
  const findings = (verdict.findings ?? []).toSorted(
    (left, right) => Number(right.blocking) - Number(left.blocking),
  );
  const lines = [verdict.feedback_summary.trim(), ...findings.map(findingLine)].filter(Boolean);
  // Quoted, so that a heading in a judge's text cannot pass for a section of the brief.
  const remarks = lines.join('\n').replaceAll(/^/gm, '> ');
  return [{ role, vote: verdict.passed ? 'pass' : 'fail', score: verdict.score.toFixed(2), remarks }];
}

function findingLine({ text, blocking, file, line }: Finding): string {
  const place = file ? ` ${file}${line ? `:${line}` : ''}` : '';
  return `- [${blocking ? 'blocking' : 'minor'}]${place}: ${text}`;
}
