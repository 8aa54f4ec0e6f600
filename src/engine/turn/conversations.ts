import { randomUUID } from 'node:crypto';
import type { RunState } from '../state/state.ts';
import type { Conversation, Seat } from '../vocabulary.ts';

export interface Thread {
  conversation: Conversation;
  /** `message`: the operator interrupted this very turn, so the agent has its brief already. */
  entry: 'fresh' | 'remembered' | 'message';
}

/** The conversation in which a role takes its next turn on a step. */
export function threadFor(state: RunState, { role, agent, remembers }: Seat, key: string): Thread {
  const last = state.lastTurns.get(role);
  const handle = last?.ended?.conversationHandle;
  const wasInterrupted = last?.interruption === 'message' && last.failure?.kind === 'interrupted';
  if (wasInterrupted && handle && last.key === key && last.agent === agent) {
    return { conversation: { id: last.conversation, agent, handle }, entry: 'message' };
  }
  const kept = remembers ? state.conversations.get(role) : undefined;
  if (kept?.agent === agent) return { conversation: kept, entry: 'remembered' };
  return { conversation: { id: randomUUID(), agent, handle: null }, entry: 'fresh' };
}
