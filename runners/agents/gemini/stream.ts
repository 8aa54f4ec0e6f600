import * as z from 'zod';
import type { AgentEvent, Decoder } from '../../stream/events.ts';
import { callEnded, callStarted, type ToolCall } from '../../stream/tool-calls.ts';
import { ErrorLog } from './error-log.ts';

const errorSchema = z.object({ message: z.string() }).nullable().catch(null);
const tokensSchema = z.object({ input_tokens: z.number(), output_tokens: z.number() });
const statsSchema = tokensSchema.extend({
  cached: z.number().catch(0),
  models: z.record(z.string(), tokensSchema).catch({}),
});

const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('init'), session_id: z.string() }),
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    tool_id: z.string(),
    tool_name: z.string(),
    parameters: z.record(z.string(), z.unknown()).catch({}),
  }),
  z.object({
    type: z.literal('tool_result'),
    tool_id: z.string(),
    status: z.string(),
    output: z.string().catch(''),
    error: errorSchema,
  }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({
    type: z.literal('result'),
    status: z.string(),
    error: errorSchema,
    stats: statsSchema.nullable().catch(null),
  }),
]);

/** Reads `gemini --output-format stream-json`. */
export class GeminiStream implements Decoder {
  readonly #calls = new Map<string, ToolCall>();
  readonly #errorLog = new ErrorLog();
  /** A message comes in pieces, and only the next event tells that it is whole. */
  #message = '';
  #lastError = 'no reason given';

  json(json: object): AgentEvent[] {
    const { data: line } = lineSchema.safeParse(json);
    switch (line?.type) {
      case 'init':
        return [{ type: 'conversation', id: line.session_id }];
      case 'message':
        this.#message += line.content;
        return [];
      case 'tool_use': {
        const call = { name: line.tool_name, input: line.parameters };
        this.#calls.set(line.tool_id, call);
        return [...this.end(), callStarted(call)];
      }
      case 'tool_result': {
        const call = this.#calls.get(line.tool_id) ?? { name: '', input: {} };
        this.#calls.delete(line.tool_id);
        return callEnded(call, line.error?.message ?? line.output, line.status === 'error');
      }
      case 'error':
        this.#lastError = line.message;
        return [{ type: 'log', text: line.message }];
      case 'result': {
        const ending: AgentEvent =
          line.status === 'success'
            ? { type: 'succeeded', result: this.#message }
            : this.#failure(line.error?.message ?? this.#lastError);
        return [...this.end(), ...(line.stats ? statsEvents(line.stats) : []), ending];
      }
      default:
        return [];
    }
  }

  text(line: string): AgentEvent[] {
    return this.#errorLog.read(line);
  }

  end(): AgentEvent[] {
    const text = this.#message;
    this.#message = '';
    return text ? [{ type: 'text', text }] : [];
  }

  #failure(message: string): AgentEvent {
    // What follows the brackets speaks of quota after every 429.
    const words = message.match(/^\[API Error: ([\s\S]*)\]/)?.[1] ?? message;
    return { type: 'failed', ...this.#errorLog.diagnose(words) };
  }
}

function statsEvents({
  input_tokens,
  cached,
  output_tokens,
  models,
}: z.infer<typeof statsSchema>): AgentEvent[] {
  const usage: AgentEvent = {
    type: 'usage',
    usage: { inputTokens: input_tokens, cachedTokens: cached, outputTokens: output_tokens, costUsd: null },
  };
  // Small models route and summarise on the side. The one that worked was given the most to read.
  const [busiest] = Object.entries(models)
    .filter(([, tokens]) => tokens.output_tokens > 0)
    .sort(([, first], [, second]) => second.input_tokens - first.input_tokens);
  return busiest ? [{ type: 'model', name: busiest[0] }, usage] : [usage];
}
