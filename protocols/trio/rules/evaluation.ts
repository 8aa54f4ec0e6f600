import { type Decision, type Finding, prose, type ReviewSummary } from 'enbanc';
import { blockingIssuesIn, criteriaIn, tally } from '../mailbox/criteria.ts';
import { describeProblem } from '../mailbox/problem.ts';
import { rulingsIn } from '../mailbox/rulings.ts';
import { isSameCommit, parseVerdict, type Ruling, rulingLine } from '../mailbox/verdict.ts';
import { objectionsIn } from './shipping.ts';

const CITATION = /([\w./-]+\.\w+):(\d+)/;
const REASONS = { SHIP: null, ITERATE: 'iterate', NEEDS_HUMAN: 'needs_human', BLOCKED: 'blocked' };

/** Ties a verdict to one evaluation of one revision. */
export interface Dispatch {
  attempt: string;
  /** Null in a repository with no commit. */
  pin: string | null;
}

export interface Evaluation {
  ruling: Ruling;
  /** Without an open loop's slice sections. */
  text: string;
  /** A check is left to a person, and no answer has come. */
  awaitsHuman?: boolean;
  /** No slice of the plan declares a product file, in any repository. */
  plansNoCode?: boolean;
}

/** Why a verdict cannot be routed on, in words for its author. Empty when it can. */
export function verdictFaults(text: string, { attempt, pin }: Dispatch, isOpenLoop: boolean): string[] {
  const verdict = parseVerdict(text, isOpenLoop);
  if (verdict.problem) return [describeProblem(verdict.problem)];
  if (!verdict.ruling)
    return ['VERDICT.md has no verdict. Write it there, with "VERDICT: " on the first line.'];

  const { word } = verdict.ruling;
  const mustBeBound = word === 'SHIP' && !isOpenLoop;
  const faults: string[] = [];
  if (verdict.attempt === null ? mustBeBound : verdict.attempt !== attempt) {
    faults.push(`VERDICT.md does not name this evaluation. It needs the line "attempt: ${attempt}".`);
  }
  if (pin && (verdict.evaluated === null ? mustBeBound : !isSameCommit(verdict.evaluated, pin))) {
    faults.push(`VERDICT.md does not name the pinned revision. It needs the line "evaluated: ${pin}".`);
  }
  if (word === 'NEEDS_HUMAN' && verdict.humanCheck === '') {
    faults.push('NEEDS_HUMAN needs the exact steps for the person, under "## Human check".');
  }
  return word === 'SHIP' ? [...faults, ...objectionsIn(text)] : faults;
}

export function reviewOf({ ruling, text }: Evaluation): ReviewSummary {
  const findings = blockingIssuesIn(text).map(({ text: issue }): Finding => {
    const [place = '', file, line] = CITATION.exec(issue) ?? [];
    // Screens put the place before the text themselves.
    const rest = issue.startsWith(`${place} `) ? issue.slice(place.length).trim() : issue;
    return { text: rest, blocking: true, ...(file && { file, line: Number(line) }) };
  });
  const vote = ruling.word === 'SHIP' ? 'pass' : 'fail';
  return {
    vote,
    score: null,
    scores: {},
    summary: summaryOf({ ruling, text }),
    findings,
    rulings: rulingsIn(text),
  };
}

/** `isExcused`: the operator has waived every blocking issue. That verifies nothing which was not checked. */
export function decide(evaluation: Evaluation, isExcused: boolean): Decision {
  const { word } = evaluation.ruling;
  const isVerified = !evaluation.awaitsHuman && tally(criteriaIn(evaluation.text)).unverified === 0;
  const isWaived = word === 'ITERATE' && isExcused && isVerified;
  return {
    passed: word === 'SHIP' || isWaived,
    reason: isWaived ? null : REASONS[word],
    explanation: isWaived ? 'every blocking issue is waived' : explanationOf(evaluation),
    dissent: false,
    score: null,
    measures: [],
    warnings: [],
  };
}

/** As the evaluator's line in the log has it. */
export function summaryOf({ ruling, text }: Evaluation): string {
  return `${rulingLine(ruling)} — ${figuresOf(text)}`;
}

export function figuresOf(text: string): string {
  const results = Object.entries(tally(criteriaIn(text))).filter(([, count]) => count > 0);
  const issues = blockingIssuesIn(text).length;
  const figures = results.map(([result, count]) => `${count} ${result}`);
  if (issues > 0) figures.push(prose.counted(issues, 'blocking issue'));
  return figures.join(', ') || 'no criteria listed';
}

function explanationOf({ ruling: { word, scope, paths }, text }: Evaluation): string {
  const place = scope && `the fault lies in ${scope === 'local' ? prose.listed(paths) : 'the design'}`;
  return [`the evaluator says ${word}`, place, figuresOf(text)].filter(Boolean).join('; ');
}
