import { decisionOf, liveIterations } from '../queries.ts';
import type { IterationRecord, RunState, Turn } from '../state.ts';
import type { RecordedFinding } from '../vocabulary.ts';
import { concerns, type Subject } from './subject.ts';

export interface LedgerEntry {
  finding: RecordedFinding;
  /** A finding that is closed reads `fixed` if the work has changed since it last stood, and else `overruled`. */
  status: 'new' | 'repeated' | 'waived' | 'overruled' | 'fixed';
  raisedBy: string[];
  /** The first and the last iteration in which it was raised or upheld. */
  first: number;
  last: number;
  /** The work in which it last stood. */
  subject: Subject;
  /** The raisers that have not let go of it. */
  holders: string[];
  /** The operator passed a gate over it, so it holds no later one. */
  isPassedOver: boolean;
}

/** By id. Only the open ones are gone through for each review, so a long run costs no more than its length. */
interface Entries {
  all: Map<string, LedgerEntry>;
  open: Map<string, LedgerEntry>;
}

type Stance = 'upholds' | 'closes' | null;

const STATUS_ORDER: LedgerEntry['status'][] = ['new', 'repeated', 'waived', 'overruled', 'fixed'];

/**
 * Every finding up to an iteration, the open and blocking ones first. It is worked out from all reviews, also those
 * that were given again, so that none can vanish. `without` leaves out the reviews of one subject.
 */
export function ledger(state: RunState, upTo: number, without?: Subject): LedgerEntry[] {
  const entries: Entries = { all: new Map(), open: new Map() };
  const hearings = hearingsByIteration(state);
  for (const record of state.iterations.slice(0, upTo)) {
    if (record.abandoned && record.number !== upTo) continue;
    for (const [subject, turns] of hearings.get(record.number) ?? []) {
      if (subject !== without) enterHearing(entries, subject, turns);
    }
    if (record.gate?.passed) passOver(entries, state, record, record.gate.key);
  }
  for (const [id, { iteration }] of state.waivers) {
    const entry = entries.all.get(id);
    if (entry && iteration <= upTo) entry.status = 'waived';
  }
  const rank = (entry: LedgerEntry): number =>
    entry.finding.blocking && isOpen(entry) ? -1 : STATUS_ORDER.indexOf(entry.status);
  return [...entries.all.values()].sort((first, second) => rank(first) - rank(second));
}

export function openFindings(state: RunState): LedgerEntry[] {
  return ledger(state, state.iteration).filter(isOpen);
}

/** The blockers that stand against a piece of work. */
export function openBlockers(state: RunState, subject: Subject, without?: Subject): LedgerEntry[] {
  return ledger(state, state.iteration, without).filter((entry) => blocks(entry, subject));
}

export function isOpen({ status }: Pick<LedgerEntry, 'status'>): boolean {
  return status === 'new' || status === 'repeated';
}

/** How many findings, waived ones aside, each judged iteration had. */
export function findingsTrend(state: RunState): number[] {
  return liveIterations(state)
    .filter((record) => decisionOf(state, record) && record.reviews.size > 0)
    .map((record) => {
      const ids = raisedIn(record).map(({ finding }) => finding.id);
      return new Set(ids.filter((id) => !state.waivers.has(id))).size;
    });
}

export function raisedIn({ reviews }: IterationRecord): { role: string; finding: RecordedFinding }[] {
  return [...reviews].flatMap(
    ([role, review]) => review?.findings.map((finding) => ({ role, finding })) ?? [],
  );
}

/** Allowing a finding holds for one gate. Waiving it holds for the run. */
export function allowanceAt(gateKey: string, id: string): string {
  return `${gateKey}/${id}`;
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

function blocks(entry: LedgerEntry, subject: Subject): boolean {
  return entry.finding.blocking && isOpen(entry) && !entry.isPassedOver && concerns(entry.subject, subject);
}

/** The reviews of each subject in the order in which they ended, and then those under way. */
function hearingsByIteration({ turns, iterations }: RunState): Map<number, Map<Subject, Turn[]>> {
  const byIteration = new Map<number, Map<Subject, Turn[]>>();
  const endOf = ({ ended }: Turn): number => ended?.seq ?? Number.MAX_SAFE_INTEGER;
  for (const turn of turns.toSorted((first, second) => endOf(first) - endOf(second))) {
    // In a journal without rulings, a review that was given again took the place of the first.
    const isReplaced = !turn.shown && iterations[turn.iteration - 1]?.reviews.get(turn.role) !== turn.review;
    if (!turn.subject || turn.state === 'failed' || isReplaced) continue;
    const hearings = byIteration.get(turn.iteration) ?? new Map<Subject, Turn[]>();
    hearings.set(turn.subject, [...(hearings.get(turn.subject) ?? []), turn]);
    byIteration.set(turn.iteration, hearings);
  }
  return byIteration;
}

/** Enters all that was said of one subject, in order. */
function enterHearing(entries: Entries, subject: Subject, turns: Turn[]): void {
  const before = new Map([...entries.open].map(([id, entry]) => [id, entry.subject]));
  const close = (entry: LedgerEntry, leaving: string[]): void => {
    entry.holders = entry.holders.filter((role) => !leaving.includes(role));
    if (entry.holders.length > 0) return;
    const { id } = entry.finding;
    const stoodIn = before.get(id) ?? subject;
    const isSameWork = stoodIn.tree === subject.tree && (!subject.isText || stoodIn === subject);
    entry.status = isSameWork ? 'overruled' : 'fixed';
    entries.open.delete(id);
  };

  // Nobody's silence closes what another has looked at again and found to stand.
  const upheld = new Set(
    turns
      .flatMap(({ review }) => review?.rulings ?? [])
      .filter(({ stands }) => stands)
      .map(({ id }) => id),
  );
  const stanceOf = (turn: Turn, { finding, subject: foundIn }: LedgerEntry): Stance =>
    stance(turn, finding, foundIn, upheld.has(finding.id));

  for (const turn of turns) {
    const { role, review } = turn;
    if (!review) continue;
    for (const entry of entries.open.values()) {
      const taken = stanceOf(turn, entry);
      if (taken === 'closes') close(entry, review.overrules ? entry.holders : [role]);
      if (taken === 'upholds') restate(entry, subject, turn.iteration);
    }
    // The protocol deals with a submission's minor findings itself.
    const entered = review.findings.filter(({ blocking }) => blocking || !turn.submission);
    for (const finding of entered) raise(entries, subject, turn, finding);
  }

  // What was raised by one who has left is closed when all the reviewers who were asked close it.
  const lastTurns = [
    ...new Map(turns.filter(({ shown }) => shown?.length).map((turn) => [turn.role, turn])).values(),
  ];
  for (const entry of entries.open.values()) {
    const asked = lastTurns.filter(({ shown }) => shown?.some(({ id }) => id === entry.finding.id));
    const isClosed = asked.every((turn) => stanceOf(turn, entry) === 'closes');
    if (asked.length === 0 || !isClosed || entry.subject === subject) continue;
    close(
      entry,
      entry.holders.filter((holder) => !asked.some(({ role }) => role === holder)),
    );
  }
}

/** What a review makes of an open finding. Silence closes a blocker only where it was shown, and its file has changed. */
function stance(
  { shown, submission, review }: Turn,
  { id, blocking }: RecordedFinding,
  subject: Subject,
  isUpheld: boolean,
): Stance {
  if (!review) return null;
  const { vote, findings, rulings, overrules } = review;
  const again = findings.find((finding) => finding.id === id);
  if (again && (again.blocking || !blocking)) return 'upholds';
  // A minor finding lapses when its raiser no longer mentions it, as all did in journals without rulings.
  if (!blocking || !shown) return vote && !submission && subject.part === null ? 'closes' : null;

  const asked = shown.find((each) => each.id === id);
  if (!asked) return null;
  const ruling = rulings?.find((each) => each.id === id);
  if (ruling) return ruling.stands ? 'upholds' : 'closes';
  // Calling it minor is no ruling, and no silence either.
  if (again) return null;
  return (asked.isTouched && !isUpheld) || (overrules && vote === 'pass') ? 'closes' : null;
}

function raise(
  entries: Entries,
  subject: Subject,
  { role, iteration }: Turn,
  finding: RecordedFinding,
): void {
  const open = entries.open.get(finding.id);
  if (open?.finding.blocking && !finding.blocking) return;
  const others = open && open.finding.blocking === finding.blocking ? open.holders : [];
  const holders = [...new Set([...others, role])];
  const first = entries.all.get(finding.id)?.first ?? iteration;
  const isAlongside = open?.finding.blocking && open.subject === subject && open.last === iteration;
  const entry: LedgerEntry = {
    finding: isAlongside && !open.holders.includes(role) ? open.finding : finding,
    status: first === iteration ? 'new' : 'repeated',
    raisedBy: [...new Set([...(open?.last === iteration ? open.raisedBy : []), ...holders])],
    first,
    last: iteration,
    subject,
    holders,
    isPassedOver: false,
  };
  entries.all.set(finding.id, entry);
  entries.open.set(finding.id, entry);
}

function restate(entry: LedgerEntry, subject: Subject, iteration: number): void {
  entry.subject = subject;
  entry.last = iteration;
  entry.status = entry.first === iteration ? 'new' : 'repeated';
}

function passOver(entries: Entries, state: RunState, { subject }: IterationRecord, gateKey: string): void {
  for (const entry of entries.open.values()) {
    if (!subject || !blocks(entry, subject)) continue;
    entry.isPassedOver = true;
    entries.open.delete(entry.finding.id);
    if (state.allowed.has(allowanceAt(gateKey, entry.finding.id))) entry.status = 'waived';
  }
}
