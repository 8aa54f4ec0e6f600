import { z } from 'zod';
import type { Usage } from './events.ts';
import { parseJson } from './json.ts';

const count = z.number().nullable();
const conversationSchema = z.object({
  agent: z.string(),
  id: z.string(),
  /** The usage that the agent last reported, of which some figures cover the whole conversation. */
  reported: z.object({ inputTokens: count, outputTokens: count, costUsd: count }),
});

/** What a conversation handle holds. */
export type Conversation = z.infer<typeof conversationSchema>;

export const UNKNOWN_USAGE: Usage = { inputTokens: null, outputTokens: null, costUsd: null };

/** Null when there is nothing for this agent to resume, as after a role was given to another. */
export function readHandle(handle: string | null, agent: string): Conversation | null {
  const { data } = conversationSchema.safeParse(parseJson(handle ?? ''));
  return data?.agent === agent ? data : null;
}

export function writeHandle(conversation: Conversation): string {
  return JSON.stringify(conversation);
}

/** One turn's share of a report whose `cumulative` figures include the turns before it. */
export function usageSince(earlier: Usage, reported: Usage, cumulative: (keyof Usage)[]): Usage {
  const usage = { ...reported };
  for (const figure of cumulative) {
    const before = earlier[figure] ?? 0;
    const total = reported[figure];
    // A total that fell was counted afresh.
    if (total !== null && total >= before) usage[figure] = total - before;
  }
  return usage;
}
