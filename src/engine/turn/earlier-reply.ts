import type { TurnReport } from '../ports.ts';
import { seatOf } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { Assignment } from './assignment.ts';

/**
 * The reply that the last review of this change got for the same turn on the same files, so that it is not paid for
 * twice. Null where the turn has been tried here already, or the operator has had something new to say.
 */
export function earlierReport(state: RunState, { key, role, subject }: Assignment): TurnReport | null {
  const { earlier } = state.plan;
  const name = replyKeyOf(key);
  const reply = earlier && Object.hasOwn(earlier.replies, name) ? earlier.replies[name] : undefined;
  const { agent, model } = seatOf(state, role);
  const isSame = subject?.isExisting && earlier?.baseTree === subject.base?.tree && reply?.agent === agent;
  const isNew =
    !state.turns.some((turn) => turn.key === key) && state.notes.length + state.additions.length === 0;
  if (!reply || !isSame || !isNew || reply.model !== model) return null;
  return {
    result: reply.text,
    failure: null,
    usage: { inputTokens: 0, outputTokens: 0, costUsd: 0 },
    servedModel: null,
    conversationHandle: null,
    undeliveredAdvice: [],
    elapsedMs: 0,
  };
}

/** A review's key begins with its iteration, and goes on with its tree, its role and its job. */
export function replyKeyOf(turnKey: string): string {
  return turnKey.slice(turnKey.indexOf('/') + 1);
}
