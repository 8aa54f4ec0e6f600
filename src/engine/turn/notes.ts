import { currentIteration } from '../state/queries.ts';
import type { Note, RunState, TaskRecord } from '../state/state.ts';
import { authorOfTask } from '../state/tasks.ts';
import type { Seat, Submission } from '../vocabulary.ts';

/** The waiting notes that a seat's next brief delivers. Any author can take up what was added to the task. */
export function notesFor({ notes }: RunState, { role, like, part, task }: Seat): Note[] {
  return notes.filter(
    (note) =>
      (note.task === undefined || note.task === task) &&
      (note.role === role || note.role === like || (part === 'author' && note.forAnyAuthor)),
  );
}

/** What the operator has added to the task that a seat works on. */
export function additionsFor({ additions }: RunState, { task }: Pick<Seat, 'task'>): RunState['additions'] {
  return additions.filter((addition) => addition.task === undefined || addition.task === task);
}

/** All that the operator has said to a seat, or added to the task, since its last brief. */
export function newsFor(state: RunState, seat: Seat): { text: string }[] {
  const briefedAt = state.lastTurns.get(seat.role)?.seq ?? 0;
  const news = [...notesFor(state, seat), ...additionsFor(state, seat).filter(({ id }) => id > briefedAt)];
  return [...new Map(news.map((each) => [each.id, each])).values()].sort((one, other) => one.id - other.id);
}

/** The notes that nobody has received. What was added to the task has arrived if every judge of this work had it. */
export function unreadNotes(state: RunState): Note[] {
  const reviews = new Set(currentIteration(state)?.reviews.values());
  const votes = state.turns.filter(({ review }) => review?.vote && reviews.has(review));
  const wasJudgedBy = (note: Note): boolean =>
    isAddition(state, note) && votes.length > 0 && votes.every(({ seq }) => seq > note.id);
  // Each task's own gate has seen to what was added before it.
  const wasInATask = (note: Note): boolean =>
    state.tasks.size > 0 && isAddition(state, note) && state.turns.some(({ seq }) => seq > note.id);
  return state.notes.filter(
    (note) => !wasJudgedBy(note) && !wasInATask(note) && !state.allowed.has(allowanceOfNote(note)),
  );
}

/** The same for one task. What was added to all tasks has to arrive in each, so it gets an allowance for each. */
export function unreadInTask(state: RunState, task: TaskRecord, { key }: Submission): Note[] {
  const author = authorOfTask(state, task) ?? '';
  const votes = task.turns.filter(({ submission, review }) => submission === key && review?.vote);
  const briefedAt = Math.max(
    state.lastTurns.get(author)?.seq ?? 0,
    votes.length > 0 ? Math.min(...votes.map(({ seq }) => seq)) : 0,
  );
  const added = additionsFor(state, { task: task.id }).filter(({ id }) => id > briefedAt);
  return [
    ...added.map(({ id, text }) => ({ id, text, role: author, forAnyAuthor: true, task: task.id })),
    ...state.notes.filter((note) => note.task === task.id && !isAddition(state, note)),
  ].filter((note) => !state.allowed.has(allowanceOfNote(note)));
}

export function allowanceOfNote({ id, task }: Note): string {
  return task === undefined ? `note/${id}` : `note/${id}/${task}`;
}

export function citeNote({ role, text }: Note): string {
  return `For ${role}: ${text}`;
}

export function isAddition({ additions }: RunState, note: Note): boolean {
  return additions.some(({ id }) => id === note.id);
}
