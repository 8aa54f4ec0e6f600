import type { Event, EventOf } from '../events.ts';
import type { Question } from '../questions.ts';
import type { RunState } from '../state.ts';

/** What each type of event does to the state. */
export type Handlers = { [Type in Event['type']]: (state: RunState, event: EventOf<Type>) => void };

/** Closes questions that events have overtaken. A step that still needs its answer asks again. */
export function withdraw(state: RunState, isMoot: (question: Question) => boolean): void {
  state.questions = state.questions.filter((question) => !isMoot(question));
}
