import * as z from 'zod';
import type { AgentEvent, Decoder, Usage } from '../../stream/events.ts';
import { addUsage, UNKNOWN_USAGE } from '../../stream/usage.ts';
import { diagnoseError, Messages, messageSchema } from './messages.ts';

const retrySchema = z.object({
  type: z.literal('system'),
  subtype: z.literal('api_retry'),
  attempt: z.number(),
  retry_delay_ms: z.number().optional().catch(undefined),
  error: z.string().catch('unknown'),
  error_status: z.number().nullable().catch(null),
});

const modelTokensSchema = z
  .object({
    inputTokens: z.number(),
    cacheCreationInputTokens: z.number().catch(0),
    cacheReadInputTokens: z.number().catch(0),
    outputTokens: z.number(),
  })
  .transform(
    (tokens): Usage => ({
      inputTokens: tokens.inputTokens + tokens.cacheCreationInputTokens + tokens.cacheReadInputTokens,
      outputTokens: tokens.outputTokens,
      costUsd: null,
    }),
  );

const resultSchema = z.object({
  type: z.literal('result'),
  is_error: z.boolean(),
  subtype: z.string().catch('unknown error'),
  result: z.string().catch(''),
  errors: z.array(z.string()).catch([]),
  api_error_status: z.number().nullable().catch(null),
  total_cost_usd: z.number().nullable().catch(null),
  /** For the whole conversation. Its `usage` leaves out sub-agents. */
  modelUsage: z.record(z.string(), modelTokensSchema).catch({}),
});

const lineSchema = z.union([
  z.object({ type: z.literal('system'), subtype: z.literal('init'), session_id: z.string() }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().nullable().catch(null) }),
  }),
  retrySchema,
  messageSchema,
  resultSchema,
]);

/** Reads `claude -p --output-format stream-json`. */
export class ClaudeStream implements Decoder {
  readonly #messages = new Messages();
  #apiError = '';
  /** When the usage limit that has been reached will lift, in seconds since 1970. */
  #resetsAt: number | null = null;

  json(json: object): AgentEvent[] {
    const { data: line } = lineSchema.safeParse(json);
    switch (line?.type) {
      case 'system':
        return [line.subtype === 'init' ? { type: 'conversation', id: line.session_id } : retryEvent(line)];
      case 'rate_limit_event':
        this.#resetsAt = line.rate_limit_info.status === 'rejected' ? line.rate_limit_info.resetsAt : null;
        return [];
      case 'assistant':
      case 'user':
        this.#apiError = line.error ?? '';
        return this.#messages.events(line);
      case 'result': {
        const tokens = Object.values(line.modelUsage).reduce(addUsage, UNKNOWN_USAGE);
        return [{ type: 'usage', usage: { ...tokens, costUsd: line.total_cost_usd } }, this.#ending(line)];
      }
      default:
        return [];
    }
  }

  #ending(line: z.infer<typeof resultSchema>): AgentEvent {
    // A failure often has the subtype "success": only `is_error` tells.
    if (!line.is_error) return { type: 'succeeded', result: line.result };
    const message = line.result || line.errors.join('; ') || line.subtype;
    const waitMs = this.#resetsAt === null ? undefined : Math.max(0, this.#resetsAt * 1000 - Date.now());
    return { type: 'failed', ...diagnoseError(this.#apiError, line.api_error_status, message, waitMs) };
  }
}

function retryEvent({
  attempt,
  error,
  error_status,
  retry_delay_ms,
}: z.infer<typeof retrySchema>): AgentEvent {
  const message = `${error.replaceAll('_', ' ')} (${error_status ?? 'no answer'}), try ${attempt}`;
  const { trouble } = diagnoseError(error, error_status, message);
  return { type: 'retry', trouble, message, retryAfterMs: retry_delay_ms };
}
