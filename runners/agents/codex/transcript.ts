import * as z from 'zod';
import { diagnose } from '../../failures/diagnose.ts';
import type { AgentEvent, Decoder } from '../../stream/events.ts';
import { onlyReads } from '../../stream/tool-calls.ts';
import { tokensSchema } from './stream.ts';

const lineSchema = z.object({
  type: z.literal('event_msg'),
  payload: z.discriminatedUnion('type', [
    z.object({
      type: z.literal('item_completed'),
      item: z.object({
        type: z.enum(['CommandExecution', 'FileChange', 'McpToolCall']),
        /** A shell and its arguments, of which the last is the command. */
        command: z.array(z.string()).catch([]),
        status: z.string().catch('completed'),
      }),
    }),
    z.object({
      type: z.literal('token_count'),
      info: z.object({
        total_token_usage: tokensSchema,
      }),
    }),
    z.object({ type: z.literal('task_complete'), error: z.object({ message: z.string() }) }),
  ]),
});

/** Reads the transcript of Codex's TUI. It alone tells of a failure, as no hook does. */
export class CodexTranscript implements Decoder {
  json(json: object): AgentEvent[] {
    const payload = lineSchema.safeParse(json).data?.payload;
    switch (payload?.type) {
      case 'item_completed': {
        const { command, status } = payload.item;
        return [{ type: 'called', isRead: onlyReads(command.at(-1) ?? ''), failed: status !== 'completed' }];
      }
      case 'token_count':
        return [{ type: 'usage', usage: payload.info.total_token_usage }];
      case 'task_complete':
        return [{ type: 'failed', ...diagnose(payload.error.message) }];
      default:
        return [];
    }
  }
}
