import * as z from 'zod';
import { diagnose } from '../../failures/diagnose.ts';
import type { AgentEvent, Decoder, Usage } from '../../stream/events.ts';
import { callEnded } from '../../stream/tool-calls.ts';
import { UNKNOWN_USAGE } from '../../stream/usage.ts';

export const tokensSchema = z
  .object({ input_tokens: z.number(), cached_input_tokens: z.number().catch(0), output_tokens: z.number() })
  .transform(
    (tokens): Usage => ({
      inputTokens: tokens.input_tokens,
      cachedTokens: tokens.cached_input_tokens,
      outputTokens: tokens.output_tokens,
      costUsd: null,
    }),
  );

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    command: z.string().transform(unwrap),
    aggregated_output: z.string().catch(''),
    exit_code: z.number().nullable().catch(null),
    status: z.string(),
  }),
  z.object({
    type: z.literal('file_change'),
    changes: z.array(z.object({ path: z.string(), kind: z.string().catch('update') })),
    status: z.string(),
  }),
  z.object({
    type: z.literal('mcp_tool_call'),
    server: z.string(),
    tool: z.string(),
    status: z.string().catch(''),
  }),
  z.object({ type: z.literal('web_search'), query: z.string() }),
  // Only a warning, whatever its name.
  z.object({ type: z.literal('error'), message: z.string() }),
]);

const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal('item.started'), item: itemSchema }),
  z.object({ type: z.literal('item.completed'), item: itemSchema }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal('turn.completed'),
    usage: tokensSchema.catch(UNKNOWN_USAGE),
  }),
]);

/** Reads `codex exec --json`. Its failures carry no code, only words. */
export class CodexStream implements Decoder {
  #lastMessage = '';

  json(json: object): AgentEvent[] {
    const { data: line } = lineSchema.safeParse(json);
    switch (line?.type) {
      case 'thread.started':
        return [{ type: 'conversation', id: line.thread_id }];
      case 'item.started':
        return line.item.type === 'command_execution'
          ? [{ type: 'command', command: line.item.command }]
          : [];
      case 'item.completed':
        if (line.item.type === 'agent_message') this.#lastMessage = line.item.text;
        return itemEvents(line.item);
      case 'error':
        // An error that is not retried comes again as `turn.failed`.
        return line.message.startsWith('Reconnecting') ? [retryEvent(line.message)] : [];
      case 'turn.failed':
        return [{ type: 'failed', ...diagnose(line.error.message) }];
      case 'turn.completed':
        return [
          { type: 'usage', usage: line.usage },
          { type: 'succeeded', result: this.#lastMessage },
        ];
      default:
        return [];
    }
  }
}

function retryEvent(message: string): AgentEvent {
  const diagnosis = diagnose(message);
  // It sleeps through a Retry-After header, and does not say how long that is.
  const isUnknownWait = diagnosis.trouble === 'rate-limit' && diagnosis.retryAfterMs === undefined;
  return { type: isUnknownWait ? 'failed' : 'retry', ...diagnosis };
}

const CHANGE_NAMES: Record<string, string> = { add: 'Write', delete: 'Delete' };

function itemEvents(item: z.infer<typeof itemSchema>): AgentEvent[] {
  switch (item.type) {
    case 'agent_message':
      return [{ type: 'text', text: item.text }];
    case 'command_execution': {
      const call = { name: 'shell', input: { command: item.command } };
      if (item.status === 'completed') return callEnded(call, item.aggregated_output, false);
      const how = item.exit_code === null ? item.status : `Exit code ${item.exit_code}`;
      return callEnded(call, `${how}\n${item.aggregated_output}`, true);
    }
    case 'file_change': {
      const changes = item.changes.map(
        ({ kind, path }): AgentEvent => ({ type: 'tool', name: CHANGE_NAMES[kind] ?? 'Edit', subject: path }),
      );
      return [...changes, ...toolEnded(item)];
    }
    case 'mcp_tool_call':
      return [{ type: 'tool', name: item.server, subject: item.tool }, ...toolEnded(item)];
    case 'web_search':
      return [{ type: 'tool', name: 'Search', subject: item.query }, ...toolEnded(item)];
    case 'error':
      // The launch screen has told of this flag already.
      return item.message.includes('--dangerously-bypass-hook-trust')
        ? []
        : [{ type: 'log', text: item.message }];
  }
}

function toolEnded({ type, status }: { type: string; status?: string }): AgentEvent[] {
  return callEnded({ name: type, input: {} }, '', status === 'failed');
}

/** Codex reports each command inside the shell call that runs it. What comes out is never run. */
function unwrap(command: string): string {
  const [, quote, script] = command.match(/^\S*sh -l?c (['"]?)([\s\S]*)\1$/) ?? [];
  if (script === undefined) return command;
  return quote === '"' ? script.replace(/\\(["\\$`])/g, '$1') : script;
}
