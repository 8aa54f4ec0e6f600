import { type Decision, type Finding, prose, type ReviewSummary, type Ruling, replies } from 'enbanc';
import { blockingIssuesIn, criteriaIn, tally } from '../mailbox/criteria.ts';
import { sectionsIn } from '../mailbox/markdown.ts';
import { describeProblem } from '../mailbox/problem.ts';
import { isSameCommit, parseVerdict, rulingLine, type VerdictLine } from '../mailbox/verdict.ts';
import { objectionsIn } from './shipping.ts';

const CITATION = /([\w./-]+\.\w+):(\d+)/;
const REASONS = { SHIP: null, ITERATE: 'iterate', NEEDS_HUMAN: 'needs_human', BLOCKED: 'blocked' };
const RULING = /^[\s|]*(?:[-*+]|\d+[.)])?[\s[]*(\w[\w.-]*?)(?:\s*[\]:|—–]|\s-\s|\s(?=\w))[\s:|—–-]*(.+)$/;
const CLOSED =
  /^(closed|fixed|resolved|no longer stands|does not stand)\b([^—–|.;:]*?)(?:\s-\s|[—–|.;:]|$)\s*(.*)/i;
const OPEN =
  /\b(stands|open|not (fixed|closed|resolved)|unfixed|unresolved|partial(ly)?|partly|remains|still)\b/i;
const NO_ID = /^(id|finding|notes?|none|no|nothing|all|the)$/i;

/** Ties a verdict to one evaluation of one revision. */
export interface Dispatch {
  attempt: string;
  /** Null in a repository with no commit. */
  pin: string | null;
}

export interface Evaluation {
  ruling: VerdictLine;
  /** The verdict, without an open loop's slice sections. */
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

/** `isExcused`: the operator has waived every blocking issue. That passes an ITERATE only if nothing is left unverified. */
export function decide(evaluation: Evaluation, isExcused: boolean): Decision {
  const { word } = evaluation.ruling;
  const isVerified = !evaluation.awaitsHuman && tally(criteriaIn(evaluation.text)).unverified === 0;
  const isWaived = word === 'ITERATE' && isExcused && isVerified;
  return {
    passed: word === 'SHIP' || isWaived,
    reason: isWaived ? null : REASONS[word],
    explanation: isWaived ? 'every blocking issue is waived' : explanationOf(evaluation),
  };
}

/** A verdict in one line, as LOG.md has it. */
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

/** The lines under `## Rulings`, such as `- f-1a2b: closed — it is handled now`. A line that hedges upholds its finding. */
export function rulingsIn(verdict: string): Ruling[] {
  const lines = sectionsIn(verdict, /^rulings?\b/i).flatMap((section) => section.lines);
  return lines.flatMap(({ text }) => {
    const line = text.replaceAll(/\*\*|`/g, '');
    const [, id, said = ''] = RULING.exec(line) ?? [];
    if (id === undefined || NO_ID.test(id)) return [];
    const [, closing, rest = '', why] = CLOSED.exec(said) ?? [];
    const isClosed =
      closing !== undefined && !replies.isConditional(rest) && !OPEN.test(rest) && !rest.includes('?');
    // A line that continues the item above is no ruling.
    const isItem = isClosed || /^\s?([-*+|[]|\d+[.)]|\S+:)/.test(line);
    return isItem ? { id, stands: !isClosed, why: isClosed ? why : said } : [];
  });
}
