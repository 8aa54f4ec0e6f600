import * as z from 'zod';
import { diagnose } from '../../failures/diagnose.ts';
import type { AgentEvent, Decoder, Usage } from '../../stream/events.ts';
import { callEnded, type ToolCall } from '../../stream/tool-calls.ts';
import { UNKNOWN_USAGE } from '../../stream/usage.ts';
import { commandOf, updatedCall } from './tool-call.ts';

const textSchema = z.object({ type: z.literal('text'), text: z.string() });
const count = z.number().nullish().catch(null);

const callSchema = z.object({
  sessionUpdate: z.enum(['tool_call', 'tool_call_update']),
  toolCallId: z.string(),
  title: z.string().nullish(),
  kind: z.string().nullish(),
  status: z.string().nullish(),
  rawInput: z.unknown().optional(),
  rawOutput: z
    .object({ metadata: z.object({ exit: z.number() }) })
    .nullish()
    .catch(null),
  content: z
    .array(z.object({ content: textSchema }).nullable().catch(null))
    .nullish()
    .catch(null),
});
type Call = z.infer<typeof callSchema>;

const updateSchema = z.discriminatedUnion('sessionUpdate', [
  z.object({ sessionUpdate: z.literal('agent_message_chunk'), content: textSchema }),
  callSchema,
  z.object({
    sessionUpdate: z.literal('usage_update'),
    cost: z.object({ amount: z.number(), currency: z.literal('USD') }),
  }),
]);

/** Tokens are not yet a stable part of the protocol. */
const replySchema = z.object({
  stopReason: z.string(),
  usage: z
    .object({
      inputTokens: z.number(),
      outputTokens: z.number(),
      totalTokens: count,
      cachedReadTokens: count,
    })
    .nullish()
    .catch(null),
});

const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), id: z.string(), model: z.string().nullable() }),
  z.object({ type: z.literal('update'), update: updateSchema }),
  z.object({ type: z.literal('denied'), title: z.string(), reason: z.string() }),
  z.object({ type: z.literal('stderr'), text: z.string() }),
  z.object({ type: z.literal('reply'), reply: replySchema }),
  z.object({ type: z.literal('error'), message: z.string(), code: z.number().nullable() }),
]);

/** The protocol's code for an agent that is not logged in. */
const AUTH_REQUIRED = -32000;

/** Reads the lines of our client. A reply holds no result, so that is the text after the last tool call. */
export class AcpStream implements Decoder {
  readonly #calls = new Map<string, Call>();
  readonly #shown = new Set<string>();
  #message = '';
  #usage = UNKNOWN_USAGE;

  json(json: object): AgentEvent[] {
    const { data: line } = lineSchema.safeParse(json);
    switch (line?.type) {
      case 'session':
        return [
          { type: 'conversation', id: line.id },
          ...(line.model ? [{ type: 'model', name: line.model } as const] : []),
        ];
      case 'update':
        return this.#updateEvents(line.update);
      case 'denied':
        return [...this.end(), { type: 'output', text: `${line.title}: ${line.reason}`, failed: true }];
      case 'stderr':
        return [{ type: 'log', text: line.text }];
      case 'reply':
        return this.#replyEvents(line.reply);
      case 'error':
        return [...this.end(), { type: 'failed', ...diagnose(line.message, statusOf(line)) }];
      default:
        return [];
    }
  }

  end(): AgentEvent[] {
    const text = this.#message;
    this.#message = '';
    return text ? [{ type: 'text', text }] : [];
  }

  #updateEvents(update: z.infer<typeof updateSchema>): AgentEvent[] {
    if (update.sessionUpdate === 'agent_message_chunk') {
      this.#message += update.content.text;
      return [];
    }
    // Some agents give 0 for a model whose price they do not know.
    if (update.sessionUpdate === 'usage_update')
      return this.#noteUsage({ costUsd: update.cost.amount || null });
    return this.#callEvents(update);
  }

  #callEvents(update: Call): AgentEvent[] {
    const id = update.toolCallId;
    const call = updatedCall(this.#calls.get(id), update);
    const before = this.#calls.has(id) ? [] : this.end();
    this.#calls.set(id, call);
    // A pending call may not have its input yet.
    if ((call.status ?? 'pending') === 'pending') return before;
    const started = this.#shown.has(id) ? before : [...before, startEvent(call)];
    this.#shown.add(id);
    if (call.status === 'in_progress') return started;
    this.#calls.delete(id);
    return [...started, ...endEvents(call)];
  }

  #replyEvents({ stopReason, usage }: z.infer<typeof replySchema>): AgentEvent[] {
    const ending = endingOf(stopReason, this.#message);
    if (!usage) return [...this.end(), ending];
    const { inputTokens, outputTokens, cachedReadTokens, totalTokens } = usage;
    // Agents differ on whether the input includes what was cached. The total tells.
    const cachedTokens = cachedReadTokens ?? 0;
    const isCacheApart = cachedTokens > 0 && (totalTokens ?? 0) >= inputTokens + cachedTokens + outputTokens;
    const tokens = {
      inputTokens: inputTokens + (isCacheApart ? cachedTokens : 0),
      cachedTokens,
      outputTokens,
    };
    return [...this.end(), ...this.#noteUsage(tokens), ending];
  }

  #noteUsage(figures: Partial<Usage>): AgentEvent[] {
    this.#usage = { ...this.#usage, ...figures };
    return [{ type: 'usage', usage: this.#usage }];
  }
}

function startEvent(call: Call): AgentEvent {
  const command = commandOf(call);
  return command === null
    ? { type: 'tool', name: call.title ?? '', subject: '' }
    : { type: 'command', command };
}

function endEvents(call: Call): AgentEvent[] {
  const command = commandOf(call);
  const name = call.kind === 'search' ? 'grep' : (call.kind ?? '');
  const asTool: ToolCall = command === null ? { name, input: {} } : { name: 'shell', input: { command } };
  const text = (call.content ?? []).map((part) => part?.content.text ?? '').join('\n');
  const exit = call.rawOutput?.metadata.exit;
  return exit
    ? callEnded(asTool, `Exit code ${exit}\n${text}`, true)
    : callEnded(asTool, text, call.status === 'failed');
}

/** Only a turn that the agent ended by itself has a whole answer. */
function endingOf(stopReason: string, result: string): AgentEvent {
  if (stopReason === 'end_turn') return { type: 'succeeded', result };
  const message = `it stopped early (${stopReason})`;
  if (stopReason === 'refusal') return { type: 'failed', trouble: 'refused', message };
  return { type: 'failed', trouble: stopReason === 'max_tokens' ? 'context-overflow' : 'crash', message };
}

/** Some agents give the provider's HTTP status as the code, and some give `AUTH_REQUIRED` for every error. */
function statusOf({ code, message }: { code: number | null; message: string }): number | null {
  if (code === AUTH_REQUIRED) return diagnose(message).trouble === 'crash' ? 401 : null;
  return code !== null && code >= 400 && code < 600 ? code : null;
}
