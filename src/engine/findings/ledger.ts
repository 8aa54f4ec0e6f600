import { decisionOf, liveIterations } from '../queries.ts';
import type { IterationRecord, RunState } from '../state.ts';
import type { RecordedFinding } from '../vocabulary.ts';

export interface LedgerEntry {
  finding: RecordedFinding;
  /** `fixed` means that those who raised it have reviewed again and no longer do. */
  status: 'new' | 'repeated' | 'waived' | 'fixed';
  raisedBy: string[];
  /** The first and the last iteration in which it was raised. */
  first: number;
  last: number;
}

const STATUS_ORDER: LedgerEntry['status'][] = ['new', 'repeated', 'waived', 'fixed'];

/** Every finding up to an iteration, the open and blocking ones first. */
export function ledger(state: RunState, upTo: number): LedgerEntry[] {
  const records = state.iterations
    .slice(0, upTo)
    .filter(({ abandoned, number }) => !abandoned || number === upTo);
  const entries = new Map<string, LedgerEntry>();
  for (const record of records) {
    for (const entry of entries.values()) {
      if (entry.raisedBy.every((role) => record.reviews.get(role)?.vote)) entry.status = 'fixed';
    }
    for (const { role, finding } of raisedIn(record)) raise(entries, record.number, role, finding);
  }
  for (const [id, { finding, iteration }] of state.waivers) {
    const entry = entries.get(id) ?? { finding, raisedBy: [], first: iteration, last: iteration };
    if (iteration <= upTo) entries.set(id, { ...entry, status: 'waived' });
  }
  const rank = ({ status, finding }: LedgerEntry): number => {
    const isOpenBlocker = finding.blocking && (status === 'new' || status === 'repeated');
    return isOpenBlocker ? -1 : STATUS_ORDER.indexOf(status);
  };
  return [...entries.values()].sort((first, second) => rank(first) - rank(second));
}

export function openFindings(state: RunState): LedgerEntry[] {
  return ledger(state, state.iteration).filter(({ status }) => status === 'new' || status === 'repeated');
}

/** How many findings, waived ones aside, each judged iteration had. */
export function findingsTrend(state: RunState): number[] {
  return liveIterations(state)
    .filter((record) => decisionOf(state, record))
    .map((record) => new Set(standingIn(state, record).map(({ finding }) => finding.id)).size);
}

/** The findings of an iteration that have not been waived. */
export function standingIn(
  state: RunState,
  record: IterationRecord,
): { role: string; finding: RecordedFinding }[] {
  return raisedIn(record).filter(({ finding }) => !state.waivers.has(finding.id));
}

export function raisedIn({ reviews }: IterationRecord): { role: string; finding: RecordedFinding }[] {
  return [...reviews].flatMap(
    ([role, review]) => review?.findings.map((finding) => ({ role, finding })) ?? [],
  );
}

/** Those whose review was given before one of its findings was waived. */
export function unawareOfWaivers(state: RunState, record: IterationRecord): string[] {
  const unaware = raisedIn(record).filter(({ finding }) => state.waivers.has(finding.id) && !finding.waived);
  return [...new Set(unaware.map(({ role }) => role))];
}

/** `src/a.js:12`, or nothing. */
export function placeOf({ file, line }: Pick<RecordedFinding, 'file' | 'line'>): string {
  if (file === undefined) return '';
  return line === undefined ? file : `${file}:${line}`;
}

/** `[f-1a2b] src/a.js:12 what is wrong`, on one line. */
export function citeFinding(finding: RecordedFinding): string {
  return [`[${finding.id}]`, placeOf(finding), finding.text]
    .filter(Boolean)
    .join(' ')
    .replaceAll(/\s+/g, ' ');
}

function raise(
  entries: Map<string, LedgerEntry>,
  iteration: number,
  role: string,
  finding: RecordedFinding,
): void {
  const earlier = entries.get(finding.id);
  const alongside = earlier?.last === iteration ? earlier : undefined;
  const first = earlier?.first ?? iteration;
  entries.set(finding.id, {
    finding: alongside?.finding.blocking ? alongside.finding : finding,
    status: first === iteration ? 'new' : 'repeated',
    raisedBy: [...(alongside?.raisedBy ?? []), role],
    first,
    last: iteration,
  });
}
