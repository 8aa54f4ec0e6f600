import * as z from 'zod';
import { parseJson } from './json.ts';

const count = z.number().nullable();
const conversationSchema = z.object({
  agent: z.string(),
  id: z.string(),
  /** Where it began. */
  cwd: z.string().optional(),
  /** The usage that the agent last reported, of which some figures cover the whole conversation. */
  reported: z.object({
    inputTokens: count,
    cachedTokens: count.optional(),
    outputTokens: count,
    costUsd: count,
  }),
  toolFailures: z.number().default(0),
});

/** What a conversation handle holds. */
export type Conversation = z.infer<typeof conversationSchema>;

/** Null when there is nothing for this agent to resume, as after a role was given to another. */
export function readHandle(handle: string | null, agent: string): Conversation | null {
  const { data } = conversationSchema.safeParse(parseJson(handle ?? ''));
  return data?.agent === agent ? data : null;
}

export function writeHandle(conversation: Conversation): string {
  return JSON.stringify(conversation);
}
