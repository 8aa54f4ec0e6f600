import { replies } from 'enbanc';
import type { Finding, Severity } from '../replies.ts';

/** Reviewers who mean one statement often cite lines this far apart. */
const NEARBY_LINES = 2;
const CONFIDENCES = ['HIGH', 'MEDIUM', 'LOW'] as const;
const OPPOSITES = ['add remove', 'keep remove', 'change keep'];

export interface LaneFindings {
  lane: string;
  findings: Finding[];
}

/** One problem, with all the lanes that raised it. */
export type Issue = Finding & { lanes: string[] };
export type Contradiction = [Issue, Issue];

/** A finding of low confidence counts as P2 at most. */
export function severityOf({ severity, confidence }: Finding): Severity {
  return severity === 'P1' && confidence === 'LOW' ? 'P2' : severity;
}

/** Merges what several lanes raise, and sorts by severity. Different problems at one place stay apart, and so does opposite advice. */
export function mergeFindings(reviews: LaneFindings[]): Issue[] {
  const issues: Issue[] = [];
  for (const { lane, findings } of reviews) {
    for (const raised of findings) {
      const finding = { ...raised, severity: severityOf(raised) };
      const issue = issues.find((known) => !known.lanes.includes(lane) && isSameProblem(known, finding));
      if (issue) join(issue, finding, lane);
      else issues.push({ ...finding, lanes: [lane] });
    }
  }
  return issues.sort((first, second) => first.severity.localeCompare(second.severity));
}

/** Opposite advice from different lanes about one place. */
export function contradictionsIn(issues: Issue[]): Contradiction[] {
  return issues.flatMap((first, place) =>
    issues
      .slice(place + 1)
      .filter((second) => isSamePlace(first, second) && isOpposed(first, second))
      .filter((second) => new Set([...first.lanes, ...second.lanes]).size > 1)
      .map((second): Contradiction => [first, second]),
  );
}

export function tally(findings: Finding[]): Record<Severity, number> {
  const count = (severity: Severity): number =>
    findings.filter((finding) => severityOf(finding) === severity).length;
  return { P1: count('P1'), P2: count('P2'), P3: count('P3') };
}

function join(issue: Issue, finding: Finding, lane: string): void {
  issue.lanes.push(lane);
  issue.advice ??= finding.advice;
  if (finding.severity < issue.severity) issue.severity = finding.severity;
  if (CONFIDENCES.indexOf(finding.confidence) < CONFIDENCES.indexOf(issue.confidence)) {
    issue.confidence = finding.confidence;
  }
}

/** Compares the summaries as the engine does when it recognises a repeated finding. */
function isSameProblem(first: Finding, second: Finding): boolean {
  if (!isSamePlace(first, second) || isOpposed(first, second)) return false;
  const known = { id: 'known', text: first.summary, blocking: false, unverified: null, waived: false };
  const findings = new Map([[known.id, known]]);
  const [named] = replies.identify([{ text: second.summary, blocking: false }], {
    findings,
    waivers: new Map(),
  });
  return named?.id === known.id;
}

function isSamePlace(first: Finding, second: Finding): boolean {
  return first.file === second.file && Math.abs(first.line - second.line) <= NEARBY_LINES;
}

function isOpposed(first: Finding, second: Finding): boolean {
  return OPPOSITES.includes([first.advice, second.advice].sort().join(' '));
}
