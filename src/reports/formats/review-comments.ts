import { counted } from '../../base/quantities.ts';
import { fenced } from '../../base/template.ts';
import type { LedgerEntry } from '../../engine/findings/hearing.ts';
import { isOpen, ledger } from '../../engine/findings/ledger.ts';
import { SCRIPTED_NOTICE } from '../plan.ts';
import { capped, literal } from '../receipt/markdown.ts';
import type { ReceiptInput } from '../receipt/receipt.ts';
import { claimOf, headingOf, proofHistory, verifiedPlace } from './finding-facts.ts';
import { resultOf } from './result.ts';
import { checkLines, extent, testLines, voteLines, warningLines } from './run-facts.ts';
import { type Share, shareable } from './shareable.ts';

export interface ReviewToPost {
  summary: string;
  findings: { id: string; file: string | null; line: number | null; body: string }[];
}

const MOST_ITEMS = 8;
const LONGEST_CLAIM = 2000;
const MOST_PROOF_FILES = 3;
const MOST_LINES = 30;
const LONGEST_BLOCK = 2000;

/** A review for a pull request, in Markdown: a summary, and a comment for each open finding. */
export function reviewToPost(input: ReceiptInput): ReviewToPost {
  const share = shareable(input.state);
  const entries = ledger(input.state, input.state.iteration);
  return {
    summary: summaryOf(input, entries, share),
    findings: entries.filter(isOpen).map((entry) => ({
      id: entry.finding.id,
      ...verifiedPlace(entry.finding),
      body: commentOn(entry, share),
    })),
  };
}

function summaryOf(input: ReceiptInput, entries: LedgerEntry[], share: Share): string {
  const safe = (text: string): string => literal(share(text));
  const { word, why } = resultOf(input);
  const lists = [
    checkLines(input),
    testLines(input),
    voteLines(input),
    warningLines(input).map((warning) => `Warning: ${warning}`),
  ].map((lines) => capped(lines.map(safe), MOST_ITEMS));
  return [
    `## Enbanc review: ${word}`,
    safe(why),
    input.state.plan.scripted ? SCRIPTED_NOTICE : '',
    `${safe(extent(input))} ${tally(entries)}`,
    lists.filter(Boolean).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function tally(entries: LedgerEntry[]): string {
  const open = entries.filter(isOpen);
  const blocking = open.filter(({ finding }) => finding.blocking).length;
  const waived = entries.filter(({ status }) => status === 'waived').length;
  const standing =
    open.length > 0 ? `${counted(open.length, 'open finding')}, ${blocking} blocking` : 'No open findings';
  return `${standing}${waived > 0 ? `; ${waived} waived` : ''}.`;
}

function commentOn(entry: LedgerEntry, share: Share): string {
  const { finding, proof } = entry;
  const blocks = [`**${literal(headingOf(entry))}**`, literal(share(claimOf(finding)), LONGEST_CLAIM)];
  if (!proof) return blocks.join('\n\n');

  const files = Object.entries(proof.files ?? {});
  return [
    ...blocks,
    literal(share(`Proof: ${proofHistory(proof)}`)),
    excerpt(share(`$ ${proof.command}\n${proof.first.output}`)),
    ...files
      .slice(0, MOST_PROOF_FILES)
      .flatMap(([path, text]) => [literal(share(`It needs ${path}:`)), excerpt(share(text))]),
    ...(files.length > MOST_PROOF_FILES
      ? [`And ${counted(files.length - MOST_PROOF_FILES, 'more file')}.`]
      : []),
  ].join('\n\n');
}

function excerpt(text: string): string {
  const whole = text.trimEnd();
  const shown = whole.slice(0, LONGEST_BLOCK).split('\n').slice(0, MOST_LINES).join('\n');
  return fenced(shown === whole ? whole : `${shown}\n…`, 'text');
}
