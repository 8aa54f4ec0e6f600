import { decisionOf, liveIterations } from '../state/queries.ts';
import type { Comment, IterationRecord, RunState, Turn } from '../state/state.ts';
import type { RecordedFinding, Submission } from '../vocabulary.ts';
import {
  type Entries,
  enterComment,
  enterEarlier,
  enterHearing,
  enterOwnFindings,
  enterProofRun,
  isProved,
  type LedgerEntry,
} from './hearing.ts';
import { concerns, labelOf, type Subject } from './subject.ts';

const STATUS_ORDER: LedgerEntry['status'][] = ['new', 'repeated', 'waived', 'overruled', 'fixed'];

/**
 * Every finding up to an iteration, the open and blocking ones first, and in a review by weight. It is worked out from all reviews, also those
 * that were given again, so that none can vanish. `without` leaves out the reviews of one subject.
 */
export function ledger(state: RunState, upTo: number, without?: Subject): LedgerEntry[] {
  const entries: Entries = { all: new Map(), open: new Map() };
  const hearings = hearingsByIteration(state);
  const forkWork = forkWorkByIteration(state);
  const proofRuns = new Map<number, RunState['proofRuns']>();
  for (const run of state.proofRuns)
    proofRuns.set(run.iteration, [...(proofRuns.get(run.iteration) ?? []), run]);
  if (state.change && state.plan.earlier) {
    const { carried, earlierTree: tree } = state.change;
    const findings = state.plan.earlier.findings.filter(({ finding }) => carried.includes(finding.id));
    enterEarlier(entries, { tree, part: null, isText: false }, findings);
  }
  const comments = [...state.comments];
  const enterComments = (iteration: number): void => {
    while (comments[0] && comments[0].iteration <= iteration)
      enterComment(entries, comments.shift() as Comment);
  };
  for (const record of state.iterations.slice(0, upTo)) {
    if (record.abandoned && record.number !== upTo) continue;
    enterComments(record.number);
    const { candidate, subject: judged } = record;
    const inForks = forkWork.get(record.number) ?? new Map<Subject, Submission>();
    const unheard = [...inForks.keys()].map((subject): [Subject, Turn[]] => [subject, []]);
    const ofIteration = new Map([...unheard, ...(hearings.get(record.number) ?? [])]);
    if (judged && !ofIteration.has(judged)) ofIteration.set(judged, []);
    for (const [subject, turns] of ofIteration) {
      const work = subject === judged ? candidate : inForks.get(subject);
      if (work) enterOwnFindings(entries, subject, work);
      if (subject !== without) enterHearing(entries, subject, turns);
    }
    for (const run of proofRuns.get(record.number) ?? []) {
      enterProofRun(entries, run.submission ? (state.subjects.get(run.submission) ?? null) : judged, run);
    }
    if (record.gate?.passed) passOver(entries, state, record, record.gate.key);
  }
  if (upTo === state.iteration) enterComments(Infinity);
  for (const entry of entries.open.values()) if (isLetThrough(state, entry)) entry.status = 'waived';
  for (const [id, { iteration }] of state.waivers) {
    const entry = entries.all.get(id);
    if (entry && iteration <= upTo) entry.status = 'waived';
  }
  const rank = (entry: LedgerEntry): number =>
    entry.finding.blocking && isOpen(entry) ? -1 : STATUS_ORDER.indexOf(entry.status);
  // A proof outweighs any number of reviewers who agree, and a place that is not in the work counts against a finding.
  const weight = (entry: LedgerEntry): number =>
    (isProved(entry) ? 1000 : 0) + entry.raisedBy.length - Number(entry.finding.unverified !== null) / 2;
  // A fork that the run has ended without is no part of its result. What a task left open is why it failed.
  const isMoot = ({ subject }: LedgerEntry): boolean =>
    state.outcome !== null && subject.isApart === true && !state.plan.tasks;
  return [...entries.all.values()]
    .filter((entry) => !isMoot(entry))
    .sort(
      (first, second) => rank(first) - rank(second) || (state.change ? weight(second) - weight(first) : 0),
    );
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

export function raisedIn({
  reviews,
}: Pick<IterationRecord, 'reviews'>): { role: string; finding: RecordedFinding }[] {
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

/** Work that has been adopted is left out, since Enbanc then makes its findings on the whole. */
function forkWorkByIteration({ submissions, subjects }: RunState): Map<number, Map<Subject, Submission>> {
  const byIteration = new Map<number, Map<Subject, Submission>>();
  for (const work of submissions.values()) {
    const subject = subjects.get(work.key);
    if (subject?.isApart)
      byIteration.set(work.iteration, (byIteration.get(work.iteration) ?? new Map()).set(subject, work));
  }
  return byIteration;
}

function passOver(entries: Entries, state: RunState, { subject }: IterationRecord, gateKey: string): void {
  for (const entry of entries.open.values()) {
    if (!subject || !blocks(entry, subject)) continue;
    entry.isPassedOver = true;
    entries.open.delete(entry.finding.id);
    if (state.allowed.has(allowanceAt(gateKey, entry.finding.id))) entry.status = 'waived';
  }
}

/** Whether the operator has let a task pass over a finding. Until the task has ended, its work may come back to a gate. */
function isLetThrough({ tasks }: RunState, { subject }: LedgerEntry): boolean {
  return tasks.get(labelOf(subject) ?? '')?.ended?.type === 'task.passed';
}
