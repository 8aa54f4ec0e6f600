import * as z from 'zod';
import { quoted } from '../../gate/client.ts';

const inputSchema = z.object({
  command: z.union([z.string(), z.array(z.string()).transform((words) => words.map(quoted).join(' '))]),
});

/** The shell line of a tool call, or null for another kind. Some agents give it only as the title. */
export function commandOf(call: {
  kind?: string | null;
  title?: string | null;
  rawInput?: unknown;
}): string | null {
  if (call.kind !== 'execute') return null;
  return inputSchema.safeParse(call.rawInput).data?.command ?? call.title ?? '';
}

/** An update holds only what has changed about a call. */
export function updatedCall<Call extends object>(earlier: Call | undefined, update: Call): Call {
  const changes = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
  return { ...(earlier ?? update), ...Object.fromEntries(changes) };
}
