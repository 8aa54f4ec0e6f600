import { counted, listed } from '../../base/quantities.ts';
import { allowanceAt, citeFinding, openBlockers, raisedIn } from '../findings/ledger.ts';
import type { Subject } from '../findings/subject.ts';
import type { Choice, Question } from '../questions.ts';
import { allowanceOf, isAllowed, iterationRecord } from '../state/queries.ts';
import type { Note, RunState } from '../state/state.ts';
import { allowanceOfNote, citeNote, unreadNotes } from '../turn/notes.ts';
import type { Candidate, RecordedFinding } from '../vocabulary.ts';

/** Something that a person must see before work may pass, whatever its scores. */
export interface Guard {
  question: Question;
  /** What `allow` allows, so that the same thing is never asked twice. */
  ids: string[];
  /** The gate's reason and explanation if the work is sent back. */
  reason: string;
  explanation: string;
  /** One line for each thing, for the author. */
  lines: string[];
}

const CHOICES: Choice[] = [
  { id: 'allow', label: 'Allow it, and let the gate pass' },
  { id: 'send-back', label: 'Send the work back' },
];

/** Work that its gate would pass. */
export interface Passing {
  /** Of the gate. */
  key: string;
  candidate: Candidate | null;
  subject: Subject | null;
  /** By its reviews. */
  raised: RecordedFinding[];
  /** Those that neither its author nor its judges have received. */
  notes: Note[];
  isOverridden: boolean;
}

/** What holds the open gate, if it would otherwise pass. */
export function guardAt(state: RunState): Guard | null {
  const { gate } = state;
  if (!gate || !(gate.override?.passed ?? gate.decision.passed)) return null;
  const record = iterationRecord(state, gate.iteration);
  const raised = raisedIn(record).map(({ finding }) => finding);
  return guardOn(state, {
    ...record,
    key: gate.key,
    raised,
    notes: unreadNotes(state),
    isOverridden: gate.override !== null,
  });
}

export function guardOn(state: RunState, work: Passing): Guard | null {
  // An override has overruled the judges already, but its author may not have seen what Enbanc found.
  const found = tampering(state, work) ?? undelivered(state, work);
  return work.isOverridden ? found : (found ?? outvoted(state, work) ?? unread(work));
}

export function isGuard({ kind }: Question): boolean {
  return ['tampering', 'undelivered', 'outvoted', 'note'].includes(kind);
}

function tampering(state: RunState, { key, candidate }: Passing): Guard | null {
  const all = candidate?.tampering ?? [];
  const found = all.filter(({ id }) => !state.allowed.has(id));
  if (found.length === 0) return null;
  const paths = listed([...new Set(found.map(({ path }) => path))]);
  return {
    question: {
      key: `${key}/tampering`,
      kind: 'tampering',
      text: `The work would pass, but it changes what it is judged by: ${paths}.`,
      detail: found.map(({ path, summary, hunk }) => `${path}: ${summary}\n${hunk.trimEnd()}`).join('\n\n'),
      role: null,
      choices: CHOICES,
    },
    ids: found.map(({ id }) => id),
    reason: 'tampering',
    explanation: `tampering with ${paths}`,
    lines: found.map(({ path, summary }) => `${path}: ${summary}`),
  };
}

function undelivered(state: RunState, { key, candidate }: Passing): Guard | null {
  const { undelivered: all = [], checks = [] } = candidate ?? {};
  // What stood as a red check has been seen by whoever overrode that.
  const found = all.filter(
    (each) => !isAllowed(state, each) && !checks.some(({ ending }) => ending === each.summary),
  );
  if (found.length === 0) return null;
  const lines = found.map(({ summary }) => summary);
  return {
    question: {
      key: `${key}/undelivered`,
      kind: 'undelivered',
      text: `The work would pass, but not all of it can be delivered: ${lines.join('; ')}.`,
      detail: found.map(({ detail }) => detail).join('\n\n'),
      role: null,
      choices: CHOICES,
    },
    ids: found.flatMap(({ paths }) => paths.map(allowanceOf)),
    reason: 'undelivered',
    explanation: lines.join('; '),
    lines,
  };
}

function outvoted(state: RunState, { key, subject, raised }: Passing): Guard | null {
  const found = (subject ? openBlockers(state, subject) : []).filter(
    ({ finding }) => !state.allowed.has(allowanceAt(key, finding.id)),
  );
  if (found.length === 0) return null;
  const lines = found.map(({ holders, finding }) => `${holders.join(', ')}: ${citeFinding(finding)}`);
  const findings = counted(found.length, 'blocking finding');
  const areAllNew = found.every(({ finding }) => raised.some(({ id }) => id === finding.id));
  return {
    question: {
      key: `${key}/outvoted`,
      kind: 'outvoted',
      text: `The work would pass, over ${findings} that ${areAllNew ? 'the other judges outvoted' : 'nobody has closed'}.`,
      detail: lines.join('\n'),
      role: null,
      choices: CHOICES,
    },
    ids: found.map(({ finding }) => allowanceAt(key, finding.id)),
    reason: 'outvoted_finding',
    explanation: `${findings} ${areAllNew ? 'outvoted' : 'still open'}`,
    lines,
  };
}

function unread({ key, candidate, notes }: Passing): Guard | null {
  // The work that follows a design will deliver them.
  if (notes.length === 0 || candidate?.isDesign) return null;
  const lines = notes.map(citeNote);
  return {
    question: {
      key: `${key}/note`,
      kind: 'note',
      text: `The work would pass, but nobody has received ${counted(notes.length, 'note')} of yours.`,
      detail: lines.join('\n'),
      role: null,
      choices: CHOICES,
    },
    ids: notes.map(allowanceOfNote),
    reason: 'unread_note',
    explanation: `${counted(notes.length, 'note')} of the operator's not yet delivered`,
    lines,
  };
}
