import { isProved, type LedgerEntry } from '../../engine/findings/hearing.ts';
import { isOpen, ledger } from '../../engine/findings/ledger.ts';
import { ENBANC } from '../../engine/findings/own-findings.ts';
import type { RunState } from '../../engine/state/state.ts';
import type { Candidate } from '../../engine/vocabulary.ts';
import { oneLine } from '../plain.ts';
import type { ReceiptInput } from '../receipt/receipt.ts';
import { claimOf, headingOf, type Place, proofHistory, verifiedPlace, waiverOf } from './finding-facts.ts';
import { resultOf, staleness } from './result.ts';
import { shareable } from './shareable.ts';

export type Rule = 'not-finished' | 'failed' | 'red-check' | 'finding' | 'evidence' | 'stale';

/** One thing that a machine is told of, in plain text. */
export interface Problem extends Place {
  rule: Rule;
  level: 'error' | 'warning' | 'note';
  title: string;
  text: string;
  /** What it is known by in a later run, whose ids and lines may differ. */
  identity: string;
  /** Why it may stay. */
  waiver: string | null;
}

const LONGEST_TEXT = 2000;
const UNPLACED = { file: null, line: null, waiver: null };

/** All that stands against a run, the most important first. A run that has not passed has at least one error. */
export function problemsOf(input: ReceiptInput): Problem[] {
  const { state, candidate } = input;
  const share = shareable(state);
  const findings = ledger(state, state.iteration)
    .filter((entry) => isOpen(entry) || entry.status === 'waived')
    .sort((first, second) => rank(first) - rank(second));
  const problems = [
    ...ofTheRun(input),
    ...(candidate?.checks ?? []).filter(({ passed }) => !passed).map(ofCheck),
    ...findings.map((entry) => ofFinding(entry, state)),
  ];
  return problems.map((problem) => ({
    ...problem,
    title: oneLine(share(problem.title), 200),
    text: oneLine(share(problem.text), LONGEST_TEXT),
    identity: share(problem.identity),
    waiver: problem.waiver && oneLine(share(problem.waiver)),
  }));
}

function ofTheRun(input: ReceiptInput): Problem[] {
  const { word, passed, why } = resultOf(input);
  const stale = staleness(input);
  const problems: Problem[] = [];
  if (!passed) {
    const rule = word === 'failed' ? 'failed' : 'not-finished';
    problems.push({ ...UNPLACED, rule, level: 'error', title: `Enbanc: ${word}`, text: why, identity: '' });
  }
  if (stale) {
    const title = 'The files have changed';
    problems.push({ ...UNPLACED, rule: 'stale', level: 'warning', title, text: stale, identity: '' });
  }
  return problems;
}

function ofCheck({ command, ending, advisory, tests }: Candidate['checks'][number]): Problem {
  const failed = tests?.failed.length ? `. Failed: ${tests.failed.join('; ')}` : '';
  return {
    ...UNPLACED,
    rule: 'red-check',
    level: advisory ? 'warning' : 'error',
    title: advisory ? 'Red advisory check' : 'Red check',
    text: `${command} (${ending})${failed}`,
    identity: command,
  };
}

function ofFinding(entry: LedgerEntry, state: RunState): Problem {
  const { finding, proof, raisedBy, status } = entry;
  const level = finding.blocking ? 'error' : 'warning';
  return {
    ...verifiedPlace(finding),
    rule: raisedBy.includes(ENBANC) ? 'evidence' : 'finding',
    level: status === 'waived' ? 'note' : level,
    title: headingOf(entry),
    text: claimOf(finding) + (proof ? ` — Proof ${proofHistory(proof)}: ${proof.command}` : ''),
    identity: `${finding.file ?? ''}\n${finding.text}`,
    waiver: status === 'waived' ? waiverOf(state, finding) : null,
  };
}

function rank(entry: LedgerEntry): number {
  if (!isOpen(entry)) return 3;
  if (!entry.finding.blocking) return 2;
  return isProved(entry) ? 0 : 1;
}
