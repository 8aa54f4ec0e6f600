import * as z from 'zod';
import { type Diagnosis, diagnose } from '../../failures/diagnose.ts';
import type { AgentEvent, Usage } from '../../stream/events.ts';
import { callEnded, callStarted, type ToolCall } from '../../stream/tool-calls.ts';

const textBlock = z.object({ type: z.literal('text'), text: z.string() });

const blockSchema = z.discriminatedUnion('type', [
  textBlock,
  z.object({
    type: z.literal('tool_use'),
    id: z.string(),
    name: z.string(),
    input: z.record(z.string(), z.unknown()),
  }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: z.union([z.string(), z.array(textBlock.nullable().catch(null))]).catch(''),
    is_error: z.boolean().catch(false),
  }),
]);

const tokensSchema = z
  .object({
    input_tokens: z.number(),
    cache_creation_input_tokens: z.number().catch(0),
    cache_read_input_tokens: z.number().catch(0),
    output_tokens: z.number(),
  })
  .transform(
    (tokens): Usage => ({
      inputTokens: tokens.input_tokens + tokens.cache_creation_input_tokens + tokens.cache_read_input_tokens,
      cachedTokens: tokens.cache_read_input_tokens,
      outputTokens: tokens.output_tokens,
      costUsd: null,
    }),
  );

export const messageSchema = z.object({
  type: z.enum(['assistant', 'user']),
  message: z.object({
    id: z.string().optional(),
    model: z.string().optional(),
    content: z.array(blockSchema.nullable().catch(null)),
    usage: tokensSchema.nullable().catch(null),
  }),
  /** Set on the messages of a sub-agent, which may run on another model. */
  parent_tool_use_id: z.string().nullish(),
  /** Set when the message is Claude Code's own account of an API error, and no answer. */
  error: z.string().nullish(),
});

/** Translates the messages of one turn, which the stream and the transcript have in common. */
export class Messages {
  readonly #calls = new Map<string, ToolCall>();

  events({ type, message, parent_tool_use_id, error }: z.infer<typeof messageSchema>): AgentEvent[] {
    if (error) return [];
    const blocks = message.content.filter((block) => block !== null);
    const shown = type === 'user' ? blocks.filter((block) => block.type === 'tool_result') : blocks;
    const events = shown.flatMap((block) => this.#blockEvents(block));
    if (parent_tool_use_id) return events.filter((event) => event.type !== 'called');
    const { model } = message;
    return model && model !== '<synthetic>' ? [{ type: 'model', name: model }, ...events] : events;
  }

  #blockEvents(block: z.infer<typeof blockSchema>): AgentEvent[] {
    if (block.type === 'text') return [{ type: 'text', text: block.text }];
    if (block.type === 'tool_use') {
      this.#calls.set(block.id, block);
      return [callStarted(block)];
    }
    const { tool_use_id, content, is_error } = block;
    const call = this.#calls.get(tool_use_id) ?? { name: '', input: {} };
    this.#calls.delete(tool_use_id);
    const text = typeof content === 'string' ? content : content.map((part) => part?.text ?? '').join('\n');
    return callEnded(call, text.replace(/<\/?tool_use_error>/g, ''), is_error);
  }
}

const STATUS_OF_ERROR: Record<string, number> = {
  authentication_failed: 401,
  billing_error: 402,
  model_not_found: 404,
  rate_limit: 429,
  overloaded: 529,
};

/** `error` is Claude Code's name for the fault. It has one also when no request was made. */
export function diagnoseError(
  error: string,
  status: number | null,
  message: string,
  waitMs?: number,
): Diagnosis {
  return diagnose(message, STATUS_OF_ERROR[error] ?? status, waitMs);
}
