import * as z from 'zod';
import { diagnose } from '../../failures/diagnose.ts';
import type { AgentEvent, Decoder } from '../../stream/events.ts';
import { parseJson } from '../../stream/json.ts';
import { callEnded, callStarted, type ToolCall } from '../../stream/tool-calls.ts';

const callSchema = z.object({
  id: z.string(),
  function: z.object({ name: z.string(), arguments: z.string() }),
});

const lineSchema = z.union([
  z.object({
    role: z.literal('assistant'),
    content: z.string().catch(''),
    tool_calls: z.array(callSchema).catch([]),
  }),
  z.object({ role: z.literal('tool'), tool_call_id: z.string(), content: z.string().catch('') }),
  z.object({ role: z.literal('meta'), type: z.literal('session.resume_hint'), session_id: z.string() }),
  z.object({
    role: z.literal('meta'),
    type: z.literal('turn.step.retrying'),
    error_message: z.string().catch('no reason given'),
    status_code: z.number().nullable().catch(null),
  }),
]);

/** Reads `kimi --output-format stream-json`. It tells neither usage, nor the model, nor that a tool failed. */
export class KimiStream implements Decoder {
  readonly #calls = new Map<string, ToolCall>();
  #lastMessage = '';

  json(json: object): AgentEvent[] {
    const { data: line } = lineSchema.safeParse(json);
    switch (line?.role) {
      case 'assistant':
        this.#lastMessage = line.content;
        return [{ type: 'text', text: line.content }, ...line.tool_calls.map((call) => this.#start(call))];
      case 'tool': {
        const call = this.#calls.get(line.tool_call_id) ?? { name: '', input: {} };
        this.#calls.delete(line.tool_call_id);
        return callEnded(call, line.content, false);
      }
      case 'meta':
        if (line.type === 'turn.step.retrying') {
          return [{ type: 'retry', ...diagnose(line.error_message, line.status_code) }];
        }
        // The hint comes last, and only after a success.
        return [
          { type: 'conversation', id: line.session_id },
          { type: 'succeeded', result: this.#lastMessage },
        ];
      default:
        return [];
    }
  }

  text(line: string): AgentEvent[] {
    const message = line.match(/^error: failed to run prompt: (.*)/)?.[1];
    if (!message) return [{ type: 'log', text: line }];
    const status = message.includes('No model configured')
      ? 401
      : Number(message.match(/: (\d{3}) /)?.[1]) || null;
    return [{ type: 'failed', ...diagnose(message, status) }];
  }

  #start({ id, function: { name, arguments: input } }: z.infer<typeof callSchema>): AgentEvent {
    const call = { name, input: { ...parseJson(input) } };
    this.#calls.set(id, call);
    return callStarted(call);
  }
}
