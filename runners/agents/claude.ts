import { z } from 'zod';
import type { AgentEvent, Decoder, Trouble } from '../stream/events.ts';
import type { Adapter, Grant } from './adapter.ts';

export const claude: Adapter = {
  name: 'claude',
  vendor: 'Anthropic',
  family: 'Claude',
  program: 'claude',
  verified: true,
  install: 'npm install -g @anthropic-ai/claude-code',
  models: ['sonnet', 'opus', 'haiku'],
  login: 'run `claude` and log in, or set ANTHROPIC_API_KEY',
  powers: {
    read: 'reads and searches; no shell',
    probe: 'edits, shell; not sandboxed',
    write: 'edits, shell; not sandboxed',
    full: 'full access: any file, shell, network',
  },
  cumulative: ['costUsd'],
  args: ({ model, grant, resume }) => [
    ...['-p', '--output-format', 'stream-json', '--verbose'],
    ...(model ? [`--model=${model}`] : []),
    ...(resume ? [`--resume=${resume}`] : []),
    ...permissions(grant),
  ],
  createDecoder,
};

/** What throws away uncommitted work, rewrites history or publishes. It stops accidents, not malice. */
const DENIED_GIT = [
  'reset*--hard*',
  'clean*',
  'checkout*',
  'switch*',
  'restore*',
  'stash*',
  'rebase*',
  'commit*--amend*',
  'branch*-D*',
  'update-ref*',
  'reflog expire*',
  'filter-branch*',
  'push*',
];

function permissions(grant: Grant): string[] {
  const editsAndShell = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'];
  const gitGuard = ['--disallowedTools', ...DENIED_GIT.map((pattern) => `Bash(git ${pattern})`)];
  switch (grant) {
    case 'read':
      // `--tools` does not cover the tools of the user's MCP servers.
      return ['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob', '--strict-mcp-config'];
    case 'probe':
      return editsAndShell;
    case 'write':
      return [...editsAndShell, ...gitGuard];
    case 'full':
      // Claude Code refuses to bypass its permissions as root, so there the tools are allowed by name.
      return process.getuid?.() === 0
        ? [...editsAndShell, 'Read', 'Edit', 'Write', 'WebFetch', 'WebSearch']
        : ['--permission-mode', 'bypassPermissions'];
  }
}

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

const resultSchema = z.object({
  type: z.literal('result'),
  is_error: z.boolean(),
  subtype: z.string().catch('unknown error'),
  result: z.string().catch(''),
  errors: z.array(z.string()).catch([]),
  api_error_status: z.number().nullable().catch(null),
  total_cost_usd: z.number().nullable().catch(null),
  usage: z
    .object({
      input_tokens: z.number(),
      cache_creation_input_tokens: z.number().catch(0),
      cache_read_input_tokens: z.number().catch(0),
      output_tokens: z.number(),
    })
    .nullable()
    .catch(null),
});

const lineSchema = z.union([
  z.object({ type: z.literal('system'), subtype: z.literal('init'), session_id: z.string() }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    attempt: z.number(),
    error: z.string().catch('unknown'),
    error_status: z.number().nullable().catch(null),
  }),
  z.object({
    type: z.enum(['assistant', 'user']),
    message: z.object({ model: z.string().optional(), content: z.array(blockSchema.nullable().catch(null)) }),
    /** Set on the messages of a sub-agent, which may run on another model. */
    parent_tool_use_id: z.string().nullish(),
    /** Set when the message is Claude Code's own account of an API error, and no answer. */
    error: z.string().nullish(),
  }),
  resultSchema,
]);

function createDecoder(): Decoder {
  const shellCalls = new Set<string>();
  let apiError = '';

  return (json) => {
    const { data: line } = lineSchema.safeParse(json);
    if (!line) return [];
    if (line.type === 'result') return resultEvents(line, apiError);
    if (line.type === 'system') {
      if (line.subtype === 'init') return [{ type: 'conversation', id: line.session_id }];
      const message = `${line.error.replaceAll('_', ' ')} (${line.error_status ?? 'no answer'}), try ${line.attempt}`;
      return [{ type: 'retry', trouble: classify(line.error, line.error_status, ''), message }];
    }
    apiError = line.error ?? '';
    if (apiError) return [];
    const { model, content } = line.message;
    const blocks = content.filter((block) => block !== null);
    const shown = line.type === 'user' ? blocks.filter((block) => block.type === 'tool_result') : blocks;
    const events = shown.flatMap((block) => blockEvents(block, shellCalls));
    const isOwnModel = model && model !== '<synthetic>' && !line.parent_tool_use_id;
    return isOwnModel ? [{ type: 'model', name: model }, ...events] : events;
  };
}

/** The inputs that say what a tool works on, the most telling first. */
const SUBJECTS = ['file_path', 'notebook_path', 'pattern', 'url', 'query', 'skill', 'description', 'path'];

function blockEvents(block: z.infer<typeof blockSchema>, shellCalls: Set<string>): AgentEvent[] {
  if (block.type === 'text') return [{ type: 'text', text: block.text }];
  if (block.type === 'tool_result') {
    const { tool_use_id, content, is_error } = block;
    if (!shellCalls.delete(tool_use_id) && !is_error) return [];
    const text = typeof content === 'string' ? content : content.map((part) => part?.text ?? '').join('\n');
    return [{ type: 'output', text: text.replace(/<\/?tool_use_error>/g, ''), failed: is_error }];
  }
  if (block.name === 'Bash' && typeof block.input.command === 'string') {
    shellCalls.add(block.id);
    return [{ type: 'command', command: block.input.command }];
  }
  const subject = SUBJECTS.map((key) => block.input[key]).find((value) => typeof value === 'string');
  return [{ type: 'tool', name: block.name, subject: subject ?? '' }];
}

function resultEvents(line: z.infer<typeof resultSchema>, apiError: string): AgentEvent[] {
  const tokens = line.usage;
  const usage = {
    inputTokens:
      tokens && tokens.input_tokens + tokens.cache_creation_input_tokens + tokens.cache_read_input_tokens,
    outputTokens: tokens?.output_tokens ?? null,
    costUsd: line.total_cost_usd,
  };
  // A failure often has the subtype "success": only `is_error` tells.
  const message = line.result || line.errors.join('; ') || line.subtype;
  const ending: AgentEvent = line.is_error
    ? { type: 'failed', trouble: classify(apiError, line.api_error_status, message), message }
    : { type: 'succeeded', result: line.result };
  return [{ type: 'usage', usage }, ending];
}

function classify(apiError: string, status: number | null, message: string): Trouble {
  if (apiError === 'authentication_failed' || status === 401) return 'login';
  if (apiError === 'billing_error') return 'quota';
  if (apiError !== 'rate_limit' && status !== 429) return 'crash';
  // A spent allowance comes as a 429 too, and differs only in its words.
  return /quota|usage limit|hit your .*limit/i.test(message) ? 'quota' : 'rate-limit';
}
