import { counted, listed } from '../../base/quantities.ts';
import { allowanceAt, citeFinding, openBlockers, raisedIn } from '../findings/ledger.ts';
import type { Choice, Question } from '../questions.ts';
import { allowanceOf, isAllowed, iterationRecord } from '../state/queries.ts';
import type { OpenGate, RunState } from '../state/state.ts';
import { allowanceOfNote, citeNote, unreadNotes } from '../turn/notes.ts';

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

/** What holds the open gate, if it would otherwise pass. */
export function guardAt(state: RunState): Guard | null {
  const { gate } = state;
  if (!gate || !(gate.override?.passed ?? gate.decision.passed)) return null;
  // An override has overruled the judges already, but its author may not have seen what Enbanc found.
  const found = tampering(state, gate) ?? undelivered(state, gate);
  return gate.override ? found : (found ?? outvoted(state, gate) ?? unread(state, gate));
}

export function isGuard({ kind }: Question): boolean {
  return ['tampering', 'undelivered', 'outvoted', 'note'].includes(kind);
}

function tampering(state: RunState, { key, iteration }: OpenGate): Guard | null {
  const all = iterationRecord(state, iteration).candidate?.tampering ?? [];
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

function undelivered(state: RunState, { key, iteration }: OpenGate): Guard | null {
  const { undelivered: all = [], checks = [] } = iterationRecord(state, iteration).candidate ?? {};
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

function outvoted(state: RunState, { key, iteration }: OpenGate): Guard | null {
  const record = iterationRecord(state, iteration);
  const { subject } = record;
  const found = (subject ? openBlockers(state, subject) : []).filter(
    ({ finding }) => !state.allowed.has(allowanceAt(key, finding.id)),
  );
  if (found.length === 0) return null;
  const lines = found.map(({ holders, finding }) => `${holders.join(', ')}: ${citeFinding(finding)}`);
  const findings = counted(found.length, 'blocking finding');
  const areAllNew = found.every(({ finding }) =>
    raisedIn(record).some((raised) => raised.finding.id === finding.id),
  );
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

function unread(state: RunState, { key, iteration }: OpenGate): Guard | null {
  const notes = unreadNotes(state);
  // The work that follows a design will deliver them.
  if (notes.length === 0 || iterationRecord(state, iteration).candidate?.isDesign) return null;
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
