import { currentIteration } from '../state/queries.ts';
import type { Note, RunState } from '../state/state.ts';
import type { Seat } from '../vocabulary.ts';

/** The waiting notes that a seat's next brief delivers. Any author can take up what was added to the task. */
export function notesFor({ notes }: RunState, { role, like, part }: Seat): Note[] {
  return notes.filter(
    (note) => note.role === role || note.role === like || (part === 'author' && note.forAnyAuthor),
  );
}

/** All that the operator has said to a seat, or added to the task, since its last brief. */
export function newsFor(state: RunState, seat: Seat): { text: string }[] {
  const briefedAt = state.lastTurns.get(seat.role)?.seq ?? 0;
  const news = [...notesFor(state, seat), ...state.additions.filter(({ id }) => id > briefedAt)];
  return [...new Map(news.map((each) => [each.id, each])).values()].sort((one, other) => one.id - other.id);
}

/** The notes that nobody has received. What was added to the task has arrived if every judge of this work had it. */
export function unreadNotes(state: RunState): Note[] {
  const reviews = new Set(currentIteration(state)?.reviews.values());
  const votes = state.turns.filter(({ review }) => review?.vote && reviews.has(review));
  const wasJudgedBy = (note: Note): boolean =>
    isAddition(state, note) && votes.length > 0 && votes.every(({ seq }) => seq > note.id);
  return state.notes.filter((note) => !wasJudgedBy(note) && !state.allowed.has(allowanceOfNote(note)));
}

export function allowanceOfNote({ id }: Note): string {
  return `note/${id}`;
}

export function citeNote({ role, text }: Note): string {
  return `For ${role}: ${text}`;
}

export function isAddition({ additions }: RunState, note: Note): boolean {
  return additions.some(({ id }) => id === note.id);
}
