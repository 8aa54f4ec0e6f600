import type { Event } from '../../journal/events.ts';
import { isWorking } from '../queries.ts';
import type { RunState } from '../state.ts';
import type { Handlers } from './handlers.ts';
import { initialState } from './initial.ts';
import { operatorHandlers } from './operator.ts';
import { runHandlers } from './run.ts';
import { taskHandlers } from './tasks.ts';
import { turnHandlers } from './turns.ts';
import { workHandlers } from './work.ts';

/** The state that a journal describes. The same events always give the same state. */
export function fold(events: Event[]): RunState {
  const [first] = events;
  if (first?.type !== 'run.started') throw new Error('A journal starts with run.started.');
  const state = initialState(first);
  for (const event of events) apply(state, event);
  return state;
}

/** Advances a state by one event. It works in place, so that folding a long run stays linear. */
export function apply(state: RunState, event: Event): void {
  const at = Date.parse(event.at);
  // The time before a host starts is time in which none ran.
  if (event.type !== 'host.started' && isWorking(state)) state.workedMs += Math.max(0, at - state.updatedAt);
  state.seq = event.seq;
  state.updatedAt = at;
  const handle = handlers[event.type] as (state: RunState, event: Event) => void;
  handle(state, event);
}

const handlers: Handlers = {
  ...runHandlers,
  ...workHandlers,
  ...taskHandlers,
  ...turnHandlers,
  ...operatorHandlers,
};
