import type { LedgerEntry } from '../../src/engine/findings/hearing.ts';
import { findingsTrend, isOpen, ledger } from '../../src/engine/findings/ledger.ts';
import { proofStanding } from '../../src/engine/gate/evidence-lines.ts';
import type { IterationRecord, RunState } from '../../src/engine/state/state.ts';
import type { RecordedFinding } from '../../src/engine/vocabulary.ts';
import { place } from '../../src/reports/facts.ts';
import { oneLine, plain } from '../../src/reports/plain.ts';
import { glyph, tone } from '../style/tone.ts';
import { clip, spread, wrap } from '../style/width.ts';

const TREND_LENGTH = 5;

/** The ledger as it stood in an iteration: all that is open, and what that iteration fixed. */
export function ledgerLines(state: RunState, record: IterationRecord, width: number): string[] {
  const entries = ledger(state, record.number).filter(
    ({ status, last }) => (status !== 'fixed' && status !== 'overruled') || !isOld(state, last, record),
  );
  if (entries.length === 0) return [];
  const trend = findingsTrend(state).slice(-TREND_LENGTH);
  const heading = `${tone.strong('FINDINGS')} ${trend.length > 1 ? tone.faint(trend.join(' → ')) : ''}`;
  return [heading, ...entries.flatMap((entry) => entryLines(entry, width))];
}

/** One finding in full, with the id by which it can be waived. */
export function findingLines(finding: RecordedFinding, isWaived: boolean, width: number): string[] {
  const parts = [
    citation(finding),
    oneLine(finding.text, 2000),
    tone.faint(`[${finding.id}]${isWaived ? ' waived' : ''}`),
  ];
  return wrap(parts.filter(Boolean).join(' '), width, `${sign(finding, isWaived ? 'waived' : 'new')} `);
}

/** The proofs that were offered in an iteration, each with its command and its output. */
export function proofOutputs(
  { proofRuns }: RunState,
  { number }: IterationRecord,
  width: number,
): string[][] {
  return proofRuns.flatMap((run) => {
    if (run.iteration !== number || !run.offered) return [];
    const heading = `${tone.strong('PROOF')} of ${oneLine(run.id)}, by ${run.offered.role}: ${oneLine(proofStanding(run))}`;
    return [
      [...wrap(heading, width), ...wrap(plain(`$ ${run.offered.command}\n${run.output}`).trimEnd(), width)],
    ];
  });
}

function isOld(state: RunState, last: number, record: IterationRecord): boolean {
  return state.iterations.slice(last, record.number - 1).some(({ abandoned }) => !abandoned);
}

function entryLines({ finding, status, proof }: LedgerEntry, width: number): string[] {
  const lead = `${sign(finding, status)} `;
  const text = oneLine(finding.text);
  if (!isOpen({ status })) {
    return [
      spread(lead + tone.faint([place(finding), text].filter(Boolean).join(' ')), tone.faint(status), width),
    ];
  }
  const label = status === 'repeated' ? tone.attention(status) : status;
  const [first = '', second, ...rest] = wrap(text, width, '  ');
  const body =
    second === undefined
      ? [first]
      : [first, clip([second, ...rest.map((line) => line.trim())].join(' '), width)];
  const proved = proof
    ? wrap(tone.attention(oneLine(`proof: ${proofStanding(proof.latest)}`)), width, '  ')
    : [];
  return [spread(lead + (citation(finding) || tone.faint(finding.id)), label, width), ...body, ...proved];
}

function citation(finding: RecordedFinding): string {
  const where = place(finding);
  if (where === '') return '';
  return finding.unverified ? `${tone.attention('unverified')} ${where}` : tone.accent(where);
}

function sign({ blocking }: RecordedFinding, status: LedgerEntry['status']): string {
  if (status === 'fixed') return tone.good(glyph.pass);
  if (status === 'waived' || status === 'overruled') return tone.faint('-');
  return blocking ? tone.bad(glyph.fail) : tone.faint(glyph.idle);
}
