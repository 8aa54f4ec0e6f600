import * as z from 'zod';
import { diagnose } from '../../failures/diagnose.ts';
import type { AgentEvent, Decoder } from '../../stream/events.ts';
import { callEnded, callStarted } from '../../stream/tool-calls.ts';
import { addUsage, UNKNOWN_USAGE } from '../../stream/usage.ts';

const toolSchema = z.object({
  name: z.string(),
  parameters: z.record(z.string(), z.unknown()).catch({}),
  output: z.string().catch(''),
  error: z.object({ message: z.string() }).nullable().catch(null),
});

const stepSchema = z.object({
  state: z.string(),
  step_type: z.string(),
  text_delta: z.string().catch(''),
  tool_info: toolSchema.nullable().catch(null),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).nullable().catch(null),
});

const lineSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('init'), conversation_id: z.string() }),
  z.object({ event: z.literal('step_update'), step_update: stepSchema }),
  z.object({
    event: z.literal('result'),
    result: z.object({
      status: z.string(),
      response: z.string().catch(''),
      error: z.string().catch(''),
      /** Set when the answer was cut short. */
      finished_reason: z.string().catch(''),
    }),
  }),
]);

/** Reads `agy --output-format stream-json`. */
export class AntigravityStream implements Decoder {
  #message = '';
  /** Summed from the steps, since the result's figures may cover the whole conversation. */
  #usage = UNKNOWN_USAGE;
  /** Its account of a failure is spread over stderr and the result, in either order. */
  #errorText = '';

  json(json: object): AgentEvent[] {
    const { data: line } = lineSchema.safeParse(json);
    switch (line?.event) {
      case 'init':
        return [{ type: 'conversation', id: line.conversation_id }];
      case 'step_update':
        return this.#stepEvents(line.step_update);
      case 'result': {
        const { status, response, error, finished_reason } = line.result;
        if (finished_reason)
          return [this.#failure(`its answer was cut short (${finished_reason}) ${error}`.trim())];
        return [
          status === 'SUCCESS' ? { type: 'succeeded', result: response } : this.#failure(error || status),
        ];
      }
      default:
        return [];
    }
  }

  text(line: string): AgentEvent[] {
    if (line.startsWith('AGY_ERROR:')) return [this.#failure(line)];
    if (/^error:/i.test(line)) this.#errorText = line;
    return [{ type: 'log', text: line }];
  }

  #stepEvents({ state, step_type, text_delta, tool_info, usage }: z.infer<typeof stepSchema>): AgentEvent[] {
    if (step_type === 'agent_response') this.#message += text_delta;
    if (state === 'ACTIVE') return [];
    const text: AgentEvent = { type: 'text', text: this.#message };
    const events = [text, ...(tool_info ? toolEvents(tool_info, state === 'ERROR') : [])];
    this.#message = '';
    if (!usage) return events;
    const tokens = { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens, costUsd: null };
    this.#usage = addUsage(this.#usage, tokens);
    return [...events, { type: 'usage', usage: this.#usage }];
  }

  #failure(words: string): AgentEvent {
    if (!this.#errorText.includes(words)) this.#errorText = `${this.#errorText} ${words}`.trim();
    return { type: 'failed', ...diagnose(this.#errorText) };
  }
}

function toolEvents(
  { name, parameters, output, error }: z.infer<typeof toolSchema>,
  failed: boolean,
): AgentEvent[] {
  const call = { name, input: parameters };
  return [callStarted(call), ...callEnded(call, error?.message ?? output, failed || error !== null)];
}
