import type { Event, EventOf } from '../../journal/events.ts';
import type { OpenQuestion } from '../../questions.ts';
import type { Seat } from '../../vocabulary.ts';
import type { RunState } from '../state.ts';

/** What each type of event does to the state. */
export type Handlers = { [Type in Event['type']]: (state: RunState, event: EventOf<Type>) => void };

/** Closes questions that events have overtaken. A step that still needs its answer asks again. */
export function withdraw(state: RunState, isMoot: (question: OpenQuestion) => boolean): void {
  state.questions = state.questions.filter((question) => !isMoot(question));
}

/** A new player starts with a clean slate. */
export function reseat(state: RunState, role: string, changes: Partial<Seat>): void {
  state.seats = state.seats.map((seat) => (seat.role === role ? { ...seat, ...changes } : seat));
  forgiveSetbacks(state, role);
}

export function forgiveSetbacks(state: RunState, role: string): void {
  const key = state.lastTurns.get(role)?.key;
  if (key === undefined) return;
  state.setbacks.delete(key);
  withdraw(state, (question) => question.key === key);
}

/** The operator has changed how the latest iteration goes on, so the protocol may take another path from there. */
export function letLapse({ steps }: RunState): void {
  for (const [key, step] of [...steps].toReversed()) {
    if (key.startsWith('iteration/')) return;
    step.mayLapse = true;
  }
}
