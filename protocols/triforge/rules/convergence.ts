import { type Decision, prose, type ReviewSummary, replies, repo } from 'enbanc';
import type { Finding, LaneReply, LeaseReview, Severity } from '../replies.ts';
import {
  type Contradiction,
  contradictionsIn,
  type Issue,
  mergeFindings,
  severityOf,
  tally,
} from './findings.ts';

export const LANES = ['architecture', 'logic', 'security', 'performance', 'simplicity'] as const;
export type Lane = (typeof LANES)[number];

export const MODES = ['fast', 'standard', 'deep'] as const;
export type Mode = (typeof MODES)[number];

const SEVERITIES = ['P1', 'P2', 'P3'] as const;

/** How many findings of each severity a mode lets through. Null is any number. */
const ALLOWED: Record<Mode, Record<Severity, number | null>> = {
  fast: { P1: 0, P2: null, P3: null },
  standard: { P1: 0, P2: 0, P3: null },
  deep: { P1: 0, P2: 0, P3: 2 },
};

export type LaneReview = LaneReply & { lane: string; gap: string | null };

/** The reviews of one cycle, with their findings merged. */
export interface LaneResults {
  lanes: LaneReview[];
  issues: Issue[];
  contradictions: Contradiction[];
}

export function combineLanes(lanes: LaneReview[]): LaneResults {
  const issues = mergeFindings(lanes);
  return { lanes, issues, contradictions: contradictionsIn(issues) };
}

/** What a lane has left unreviewed. Null if it says `complete` and names every changed file. */
export function gapIn({ coverage, review_scope }: LaneReply, changed: string[]): string | null {
  const stated = coverage?.replace(/^[\s*]*coverage\**:/i, '').trim();
  if (!stated) return 'no coverage line';
  if (!replies.isSameWord('complete', stated)) return stated;
  const named = new Set(
    review_scope.flatMap((path) => [path, path.replace(/:[\d,:-]+$/, '')]).map(repo.repositoryPath),
  );
  const missed = changed.filter((path) => !named.has(path));
  return missed.length > 0 ? `did not name ${prose.listed(missed)}` : null;
}

export function decide({ lanes, issues, contradictions }: LaneResults, mode: Mode): Decision {
  const found = tally(issues);
  const counts = SEVERITIES.map((name) => ({ name, value: found[name], limit: ALLOWED[mode][name] }));
  const excess = counts.filter(({ value, limit }) => limit !== null && value > limit);
  const gaps = lanes.flatMap(({ lane, gap }) => (gap === null ? [] : `coverage gap in ${lane}: ${gap}`));
  const obstacles = [...excess.map(({ name, value, limit }) => `${name} ${value} > ${limit}`), ...gaps];
  const cause = excess.length > 0 ? 'not_converged' : 'coverage_gap';
  const votes = lanes.map((lane) => toReview(lane, mode, lane.gap === null).vote);
  const figures = counts.map(({ name, value }) => `${name} ${value}`).join(', ');
  return {
    passed: obstacles.length === 0,
    reason: obstacles.length > 0 ? cause : null,
    explanation: obstacles.join('; ') || `converged (${mode}): ${figures}`,
    dissent: contradictions.length > 0 || new Set(votes).size > 1,
    warnings: contradictions.map(describeContradiction),
  };
}

export function describeContradiction(sides: Contradiction): string {
  const views = sides.map(
    ({ lanes, advice, summary }) => `${lanes.join(' and ')} would ${advice} (${summary})`,
  );
  return `CONTRADICTION at ${placeOf(sides[0])}: ${views.join(', and ')}`;
}

export function placeOf({ file, line }: Finding): string {
  return line > 0 ? `${file}:${line}` : file || 'no file';
}

export function isBlocking(finding: Finding, mode: Mode): boolean {
  return ALLOWED[mode][severityOf(finding)] === 0;
}

/** An approval does not count if the same review has a blocking finding. */
export function approves({ status, findings }: LeaseReview, mode: Mode): boolean {
  return status === 'APPROVED' && !findings.some((finding) => isBlocking(finding, mode));
}

/** A reply as screens and reports show it. */
export function toReview(reply: LaneReply | LeaseReview, mode: Mode, isSatisfied: boolean): ReviewSummary {
  const findings = reply.findings.map((finding) => ({
    text: `${severityOf(finding)} ${finding.summary}`,
    blocking: isBlocking(finding, mode),
    file: finding.file || undefined,
    line: finding.line || undefined,
    id: finding.id,
    proof: finding.proof,
  }));
  const passes = isSatisfied && !findings.some(({ blocking }) => blocking);
  return { vote: passes ? 'pass' : 'fail', score: null, scores: {}, summary: reply.summary, findings };
}
