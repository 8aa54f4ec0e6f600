import { HOOK_TIMEOUT_S } from '../../gate/client.ts';
import {
  advising,
  COMPACTING,
  type Hook,
  installHookScript,
  recording,
  withDecision,
} from '../../hooks/script.ts';
import type { Adapter, Invocation, TurnSetup } from '../adapter.ts';
import { option } from '../arguments.ts';
import { claudeProjectLogin, claudeVariables, examineClaude } from './account.ts';
import { claudeFiles } from './files.ts';
import { SKILL_SUPPORT, skillArguments } from './skills.ts';
import { ClaudeStream } from './stream.ts';
import { ClaudeTranscript } from './transcript.ts';

const ALWAYS = [advising('PostToolUse'), advising('PostToolUseFailure'), COMPACTING];
const PROGRESS = ['SessionStart', 'UserPromptSubmit', 'Stop', 'StopFailure'].map(recording);
/** Its own ten take three minutes, and only after the last does it say what a 429 was about. */
const RETRIES = '5';

export const claude: Adapter = {
  name: 'claude',
  vendor: 'Anthropic',
  family: 'Claude',
  program: 'claude',
  verified: true,
  install: 'npm install -g @anthropic-ai/claude-code',
  login: 'run `claude` and log in, or set ANTHROPIC_API_KEY',
  keyVariable: 'ANTHROPIC_API_KEY',
  files: claudeFiles,
  variables: claudeVariables,
  examine: examineClaude,
  projectLogin: claudeProjectLogin,
  reports: 'cost',
  models: ['sonnet', 'opus', 'fable'],
  powers: {
    read: 'reads and searches; no shell',
    probe: 'edits, shell; not sandboxed',
    write: 'edits, shell; not sandboxed',
    full: 'full access: any file, shell, network',
  },
  sandboxedPowers: {
    probe: 'edits, shell; sandboxed',
    write: 'edits, shell; sandboxed',
    full: 'full access: shell, network, most files',
  },
  cumulative: ['inputTokens', 'outputTokens', 'costUsd'],
  unknownConversation: /^No conversation found with session ID/,
  invoke: (setup) => invoke(setup, ['-p', '--output-format', 'stream-json', '--verbose'], ALWAYS),
  createDecoder: () => new ClaudeStream(),
  gateDialect: (refusal) => (refusal === null ? withDecision('allow') : withDecision('deny', refusal)),
  skills: SKILL_SUPPORT,
  tui: {
    // The TUI too takes its first prompt from stdin, and then turns to the terminal for keys.
    invoke: (setup) => invoke(setup, [], [...ALWAYS, ...PROGRESS]),
    createDecoder: () => new ClaudeTranscript(),
    cumulative: [],
  },
};

function invoke(setup: TurnSetup, modeArgs: string[], hooks: Hook[]): Invocation {
  const entries: unknown[][] = hooks.map(({ event, command }) => [
    event,
    [{ hooks: [{ type: 'command', command }] }],
  ]);
  const gate = setup.gate && { type: 'command', command: setup.gate.command, timeout: HOOK_TIMEOUT_S };
  if (gate) entries.push(['PreToolUse', [{ matcher: 'Bash|Monitor|PowerShell', hooks: [gate] }]]);
  const settings = { ...setup.loginSettings, hooks: Object.fromEntries(entries), disableAllHooks: false };
  return {
    args: [
      ...modeArgs,
      ...option('--model', setup.model),
      ...option('--resume', setup.resume),
      ...option('--add-dir', setup.briefFolder),
      ...option('--settings', JSON.stringify(settings)),
      ...option('--setting-sources', setup.isJudge ? 'user' : null),
      ...skillArguments(setup.skills),
      ...permissions(setup),
    ],
    stdin: setup.prompt,
    env: {
      ...installHookScript(setup),
      CLAUDE_CODE_MAX_RETRIES: RETRIES,
      // A turn ends with the model's answer, and work still in the background would be killed half done.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
    },
  };
}

function permissions({ grant, gate }: TurnSetup): string[] {
  // Behind a gate it is the hook that grants each command, so that none is granted if the hook is skipped.
  const editsAnd = (...tools: string[]): string[] => [
    ...['--permission-mode', 'acceptEdits'],
    ...[...(gate ? [] : ['Bash']), ...tools].flatMap((tool) => option('--allowedTools', tool)),
  ];
  switch (grant) {
    case 'read':
      // `--tools` does not cover the tools of the user's MCP servers.
      return ['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob', '--strict-mcp-config'];
    case 'probe':
    case 'write':
      return editsAnd();
    case 'full':
      // Claude Code refuses to bypass its permissions as root, so there the tools are allowed by name.
      return process.getuid?.() === 0
        ? editsAnd('Read', 'Edit', 'Write', 'WebFetch', 'WebSearch')
        : ['--permission-mode', 'bypassPermissions'];
  }
}
