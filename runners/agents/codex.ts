import { z } from 'zod';
import type { AgentEvent, Decoder, Trouble } from '../stream/events.ts';
import type { Adapter, Grant } from './adapter.ts';

export const codex: Adapter = {
  name: 'codex',
  vendor: 'OpenAI',
  family: 'GPT',
  program: 'codex',
  verified: true,
  install: 'npm install -g @openai/codex',
  models: [],
  login: 'run `codex login`',
  powers: {
    read: 'read-only shell; sandboxed, no network',
    probe: 'edits, shell; sandboxed, no network',
    write: 'edits, shell; sandboxed, no network',
    full: 'full access: any file, shell, network',
  },
  cumulative: ['inputTokens', 'outputTokens'],
  args: ({ model, grant, resume }) => [
    ...['exec', '--json', '--skip-git-repo-check', '-c', 'approval_policy="never"'],
    ...(model ? [`--model=${model}`] : []),
    ...SANDBOX[grant],
    ...(resume ? ['resume', resume] : []),
    '-',
  ],
  createDecoder,
};

/** The network is named so that the user's own config cannot make the launch screen untrue. */
const WORKSPACE = ['--sandbox', 'workspace-write', '-c', 'sandbox_workspace_write.network_access=false'];

const SANDBOX: Record<Grant, string[]> = {
  read: ['--sandbox', 'read-only'],
  probe: WORKSPACE,
  write: WORKSPACE,
  full: ['--sandbox', 'danger-full-access'],
};

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    command: z.string(),
    aggregated_output: z.string().catch(''),
    exit_code: z.number().nullable().catch(null),
    status: z.string(),
  }),
  z.object({
    type: z.literal('file_change'),
    changes: z.array(z.object({ path: z.string(), kind: z.string().catch('update') })),
    status: z.string(),
  }),
  z.object({ type: z.literal('mcp_tool_call'), server: z.string(), tool: z.string() }),
  z.object({ type: z.literal('web_search'), query: z.string() }),
  // Only a warning, whatever its name.
  z.object({ type: z.literal('error'), message: z.string() }),
]);
type Item = z.infer<typeof itemSchema>;

const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal('item.started'), item: itemSchema }),
  z.object({ type: z.literal('item.completed'), item: itemSchema }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).nullable().catch(null),
  }),
]);

function createDecoder(): Decoder {
  let lastMessage = '';

  return (json) => {
    const { data: line } = lineSchema.safeParse(json);
    switch (line?.type) {
      case 'thread.started':
        return [{ type: 'conversation', id: line.thread_id }];
      case 'item.started':
        return line.item.type === 'command_execution'
          ? [{ type: 'command', command: unwrap(line.item.command) }]
          : [];
      case 'item.completed':
        if (line.item.type === 'agent_message') lastMessage = line.item.text;
        return itemEvents(line.item);
      case 'error':
        // An error that is not retried comes again as `turn.failed`.
        if (!line.message.startsWith('Reconnecting')) return [];
        return [{ type: 'retry', trouble: classify(line.message), message: line.message }];
      case 'turn.failed':
        return [{ type: 'failed', trouble: classify(line.error.message), message: line.error.message }];
      case 'turn.completed': {
        const inputTokens = line.usage?.input_tokens ?? null;
        const outputTokens = line.usage?.output_tokens ?? null;
        return [
          { type: 'usage', usage: { inputTokens, outputTokens, costUsd: null } },
          { type: 'succeeded', result: lastMessage },
        ];
      }
      default:
        return [];
    }
  };
}

const CHANGE_NAMES: Record<string, string> = { add: 'Write', delete: 'Delete' };

function itemEvents(item: Item): AgentEvent[] {
  switch (item.type) {
    case 'agent_message':
      return [{ type: 'text', text: item.text }];
    case 'command_execution': {
      if (item.status === 'completed')
        return [{ type: 'output', text: item.aggregated_output, failed: false }];
      const how = item.exit_code === null ? item.status : `Exit code ${item.exit_code}`;
      return [{ type: 'output', text: `${how}\n${item.aggregated_output}`, failed: true }];
    }
    case 'file_change': {
      const changes = item.changes.map(
        ({ kind, path }): AgentEvent => ({ type: 'tool', name: CHANGE_NAMES[kind] ?? 'Edit', subject: path }),
      );
      return item.status === 'failed' ? [...changes, { type: 'output', text: '', failed: true }] : changes;
    }
    case 'mcp_tool_call':
      return [{ type: 'tool', name: item.server, subject: item.tool }];
    case 'web_search':
      return [{ type: 'tool', name: 'Search', subject: item.query }];
    case 'error':
      return [{ type: 'log', text: item.message }];
  }
}

/** Codex reports each command inside the shell call that runs it. This is only for display. */
function unwrap(command: string): string {
  const [, quote, script] = command.match(/^\S*sh -l?c (['"]?)([\s\S]*)\1$/) ?? [];
  if (script === undefined) return command;
  return quote === '"' ? script.replace(/\\(["\\$`])/g, '$1') : script;
}

/** Codex's failures carry no code, only words. */
function classify(message: string): Trouble {
  if (/\b401 Unauthorized|not logged in|(log|sign) in again|missing environment variable/i.test(message))
    return 'login';
  if (/quota exceeded|usage limit|out of credits/i.test(message)) return 'quota';
  return /status:? 429|rate limit/i.test(message) ? 'rate-limit' : 'crash';
}
