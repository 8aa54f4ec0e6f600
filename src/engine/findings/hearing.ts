import type { OfferedProof, ProofResult } from '../evidence-vocabulary.ts';
import type { EventOf } from '../journal/events.ts';
import type { EarlierReview } from '../plan.ts';
import type { Comment, Turn } from '../state/state.ts';
import type { Candidate, RecordedFinding } from '../vocabulary.ts';
import { ENBANC, isSupervisor, OPERATOR, ownFindingsOf } from './own-findings.ts';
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
  /** The number of the event that began the review in which it was last raised. */
  raisedAt: number;
  /** The proof that came with it, how that first went, and how it went last. */
  proof: (OfferedProof & { first: ProofResult; latest: ProofResult }) | null;
}

/** By id. Only the open ones are gone through for each review, so a long run costs no more than its length. */
export interface Entries {
  all: Map<string, LedgerEntry>;
  open: Map<string, LedgerEntry>;
}

type Stance = 'upholds' | 'closes' | null;

/** Whether a finding's proof has reproduced, and has not turned green. No reviewer's word closes such a finding. */
export function isProved({ proof }: Pick<LedgerEntry, 'proof'>): boolean {
  return proof?.first.outcome === 'reproduced' && !proof.latest.isGreen;
}

/**
 * Enters Enbanc's findings on a candidate, for its own reviewers to rule on. Enbanc lets go of an earlier one that it
 * has looked for again and no longer sees.
 */
export function enterOwnFindings(entries: Entries, subject: Subject, candidate: Candidate): void {
  const found = ownFindingsOf(candidate);
  for (const entry of candidate.evidence?.isCompared ? entries.open.values() : []) {
    const isGone = entry.holders.includes(ENBANC) && !found.some(({ id }) => id === entry.finding.id);
    if (isGone && concerns(entry.subject, subject)) release(entries, entry, [ENBANC], 'fixed');
  }
  const raiser = { role: ENBANC, iteration: candidate.iteration, seq: 0 };
  for (const finding of found) raise(entries, subject, raiser, finding);
}

export function enterComment(entries: Entries, { finding, subject, iteration, seq }: Comment): void {
  raise(entries, subject, { role: OPERATOR, iteration, seq }, finding);
}

/** Enters what an earlier review of the same change left open or waived, as of iteration 0. */
export function enterEarlier(entries: Entries, subject: Subject, findings: EarlierReview['findings']): void {
  for (const { finding, raisedBy, waiver, proof } of findings) {
    for (const role of raisedBy) raise(entries, subject, { role, iteration: 0, seq: 0 }, finding);
    const entry = entries.all.get(finding.id);
    if (entry && proof) entry.proof = { ...proof, latest: proof.first };
    if (waiver) entries.open.delete(finding.id);
  }
}

/** Enters one run of a proof, after the reviews of its iteration. */
export function enterProofRun(
  entries: Entries,
  subject: Subject | null,
  run: EventOf<'proof.finished'>,
): void {
  const entry = entries.all.get(run.id);
  if (!entry || entry.isPassedOver) return;
  const wasProved = isProved(entry);
  if (run.offered && !wasProved) entry.proof = { ...run.offered, first: run, latest: run };
  else if (!run.offered && entry.proof) entry.proof = { ...entry.proof, latest: run };

  if (isProved(entry)) {
    entry.finding = { ...entry.finding, blocking: true };
    if (entry.holders.length === 0) entry.holders = entry.raisedBy;
    restate(entry, subject ?? entry.subject, run.iteration);
    entries.open.set(run.id, entry);
  } else if (!run.offered && wasProved && entry.raisedAt < run.seq) {
    release(entries, entry, entry.holders, 'fixed');
  }
}

/** Enters all that was said of one subject, in order. */
export function enterHearing(entries: Entries, subject: Subject, turns: Turn[]): void {
  const before = new Map([...entries.open].map(([id, entry]) => [id, entry.subject]));
  const close = (entry: LedgerEntry, leaving: string[]): void => {
    const stoodIn = before.get(entry.finding.id) ?? subject;
    const isSameWork = stoodIn.tree === subject.tree && (!subject.isText || stoodIn === subject);
    if (!isProved(entry)) release(entries, entry, leaving, isSameWork ? 'overruled' : 'fixed');
  };
  const reviewersOf = ({ holders }: LedgerEntry): string[] => holders.filter((role) => !isSupervisor(role));

  // Nobody's silence closes what another has looked at again and found to stand.
  const upheld = new Set(
    turns
      .flatMap(({ review }) => review?.rulings ?? [])
      .filter(({ stands }) => stands)
      .map(({ id }) => id),
  );
  const stanceOf = (turn: Turn, { finding }: LedgerEntry): Stance =>
    stance(turn, finding, upheld.has(finding.id));

  for (const turn of turns) {
    const { role, review } = turn;
    if (!review) continue;
    for (const entry of entries.open.values()) {
      // Silence in the review of one part says nothing of what was just found in another.
      if (review.part && !entry.finding.blocking && entry.subject === subject) continue;
      const taken = stanceOf(turn, entry);
      if (taken === 'closes')
        close(entry, review.overrules && entry.finding.blocking ? reviewersOf(entry) : [role]);
      if (taken === 'upholds') restate(entry, subject, turn.iteration);
    }
    // The protocol deals with a submission's minor findings itself.
    const entered = review.findings.filter(({ blocking }) => blocking || !turn.submission);
    for (const finding of entered) raise(entries, subject, turn, finding);
  }

  // What was raised by one who has left is closed when all the reviewers who were asked close it.
  for (const entry of entries.open.values()) {
    const shownTo = turns.filter(({ shown }) => shown?.some(({ id }) => id === entry.finding.id));
    const asked = [...new Map(shownTo.map((turn) => [turn.role, turn])).values()];
    const isClosed = asked.every((turn) => stanceOf(turn, entry) === 'closes');
    if (asked.length === 0 || !isClosed) continue;
    if (entry.subject !== subject) {
      close(
        entry,
        reviewersOf(entry).filter((holder) => !asked.some(({ role }) => role === holder)),
      );
    }
    // A finding of Enbanc's or of the operator's takes a ruling from each of them, so that no silence closes it.
    const hasRuled = ({ review }: Turn): boolean =>
      Boolean(review?.rulings?.some(({ id }) => id === entry.finding.id));
    if (!asked.every(hasRuled)) continue;
    if (entry.holders.includes(ENBANC)) close(entry, [ENBANC]);
    // A comment may have come after some of the reviewers had begun.
    const isAsked = ({ role, review }: Turn): boolean =>
      !review?.vote || asked.some((turn) => turn.role === role);
    if (entry.holders.includes(OPERATOR) && turns.every(isAsked)) close(entry, [OPERATOR]);
  }
}

/** A finding is closed once the last of its holders has let go. */
function release(
  entries: Entries,
  entry: LedgerEntry,
  leaving: string[],
  status: 'fixed' | 'overruled',
): void {
  entry.holders = entry.holders.filter((role) => !leaving.includes(role));
  if (entry.holders.length > 0) return;
  entry.status = status;
  entries.open.delete(entry.finding.id);
}

/** What a review makes of an open finding. Silence closes a blocker only where it was shown, and its file has changed. */
function stance(
  { shown, submission, review }: Turn,
  { id, blocking }: RecordedFinding,
  isUpheld: boolean,
): Stance {
  if (!review) return null;
  const { vote, findings, rulings, overrules } = review;
  const again = findings.find((finding) => finding.id === id);
  if (again && (again.blocking || !blocking)) return 'upholds';
  // A minor finding lapses when its raiser no longer mentions it, as all did in journals without rulings.
  if (!blocking || !shown) return vote && !submission ? 'closes' : null;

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
  { role, iteration, seq }: Pick<Turn, 'role' | 'iteration' | 'seq'>,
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
    raisedAt: seq,
    proof: entries.all.get(finding.id)?.proof ?? null,
  };
  entries.all.set(finding.id, entry);
  entries.open.set(finding.id, entry);
}

function restate(entry: LedgerEntry, subject: Subject, iteration: number): void {
  entry.subject = subject;
  entry.last = iteration;
  entry.status = entry.first === iteration ? 'new' : 'repeated';
}
