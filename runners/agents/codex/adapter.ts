import { join } from 'node:path';
import * as z from 'zod';
import { fillTrimmed } from '../../../src/base/template.ts';
import { HOOK_TIMEOUT_S } from '../../gate/client.ts';
import {
  advising,
  attaching,
  COMPACTING,
  HOOK_LOG,
  type Hook,
  installHookScript,
  recording,
  withDecision,
} from '../../hooks/script.ts';
import { FileTail } from '../../interactive/file-tail.ts';
import briefInContext from '../../prompts/brief-in-context.md';
import type { Adapter, GateHook, Invocation, TurnSetup } from '../adapter.ts';
import { fitsInArgument, option } from '../arguments.ts';
import { codexVariables, examineCodex } from './account.ts';
import { codexFiles, codexHome } from './files.ts';
import { isolationSettings } from './isolation.ts';
import { sandboxArguments, sandboxNote } from './sandbox.ts';
import { CodexStream } from './stream.ts';
import { CodexTranscript } from './transcript.ts';

const CUMULATIVE: Adapter['cumulative'] = ['inputTokens', 'cachedTokens', 'outputTokens'];

export const codex: Adapter = {
  name: 'codex',
  vendor: 'OpenAI',
  family: 'GPT',
  program: 'codex',
  verified: true,
  install: 'npm install -g @openai/codex',
  login: 'run `codex login`',
  keyVariable: 'CODEX_API_KEY',
  files: codexFiles,
  variables: codexVariables,
  examine: examineCodex,
  reports: 'tokens',
  chosenModel,
  models: [],
  powers: {
    read: 'read-only shell, no network; trusts hooks',
    probe: 'sandboxed shell, no network; trusts hooks',
    write: 'sandboxed shell, no network; trusts hooks',
    full: 'full access, no sandbox; trusts hooks',
  },
  sandboxedPowers: {
    read: 'shell, folder read-only; trusts hooks',
    probe: 'edits, shell; sandboxed; trusts hooks',
    write: 'edits, shell; sandboxed; trusts hooks',
    full: 'full access: most files; trusts hooks',
  },
  sandboxNote,
  cumulative: CUMULATIVE,
  unknownConversation: /no rollout found for thread|No saved session found with ID/,
  invoke: invokeExec,
  createDecoder: () => new CodexStream(),
  gateDialect: (refusal) => (refusal === null ? {} : withDecision('deny', refusal)),
  tui: { invoke: invokeTui, createDecoder: () => new CodexTranscript(), cumulative: CUMULATIVE },
};

/** In characters. Codex refuses a longer message. */
const LONGEST_MESSAGE = 1024 * 1024;
const PROGRESS = ['UserPromptSubmit', 'Stop'].map(recording);

const sessionStartSchema = z.object({ model: z.string() });

function invokeExec(setup: TurnSetup): Invocation {
  const { message, hooks } = deliver(setup, setup.prompt.length <= LONGEST_MESSAGE);
  const resume = setup.resume ? ['resume', setup.resume] : [];
  return {
    args: ['exec', '--json', '--skip-git-repo-check', ...flags(setup, hooks), ...resume, '-'],
    stdin: message,
    env: installHookScript(setup),
  };
}

function invokeTui(setup: TurnSetup): Invocation {
  const { message, hooks } = deliver(setup, fitsInArgument(setup.prompt));
  // The daemon would outlive the turn.
  const options = ['--no-daemon', ...flags(setup, [...PROGRESS, ...hooks]), '--'];
  return {
    args: setup.resume ? ['resume', ...options, setup.resume, message] : [...options, message],
    stdin: null,
    env: installHookScript(setup),
  };
}

/** A prompt that does not fit in the message is attached to it by a hook, which has no limit. */
function deliver(setup: TurnSetup, fits: boolean): { message: string; hooks: Hook[] } {
  if (fits) return { message: setup.prompt, hooks: [] };
  return {
    message: fillTrimmed(briefInContext, { path: setup.briefFile }),
    hooks: [attaching('UserPromptSubmit', setup.prompt, setup)],
  };
}

/** Its events name no model, but its hooks are told. */
function chosenModel(turnFolder: string): string | null {
  const [first] = new FileTail(join(turnFolder, HOOK_LOG)).read();
  return sessionStartSchema.safeParse(first).data?.model ?? null;
}

function flags(setup: TurnSetup, hooks: Hook[]): string[] {
  const { model, grant, gate, env } = setup;
  return [
    ...option('--model', model),
    ...sandboxArguments(setup.isSandboxed ? 'full' : grant, setup),
    ...isolationSettings(setup),
    ...['-c', 'approval_policy="never"'],
    // Else it waits for ever for a provider that cannot be reached.
    ...['-c', 'features.unbounded_connection_retries=false'],
    // Codex skips a hook that its settings do not list as trusted, and those are not ours to edit.
    '--dangerously-bypass-hook-trust',
    ...hookSettings([recording('SessionStart'), advising('PostToolUse'), COMPACTING, ...hooks]),
    // Its commands run in a login shell, whose profile may replace the PATH that the pane was given.
    ...(env.PATH ? ['-c', `shell_environment_policy.set.PATH=${JSON.stringify(env.PATH)}`] : []),
    ...(gate ? gateSettings(gate) : []),
    // Its databases hold every conversation too. SQLite needs a folder for them, and `sessions` has a stand-in.
    ...(setup.hasOwnTranscripts
      ? ['-c', `sqlite_home=${JSON.stringify(join(codexHome(env), 'sessions/databases'))}`]
      : []),
  ];
}

function gateSettings({ command }: GateHook): string[] {
  const handler = `{type="command",command=${JSON.stringify(command)},timeout=${HOOK_TIMEOUT_S}}`;
  return [
    ...['-c', 'features.hooks=true'],
    // What it types into a terminal session that is already open passes no hook.
    ...['-c', 'features.unified_exec_tty=false'],
    ...['-c', `hooks.PreToolUse=[{matcher="Bash",hooks=[${handler}]}]`],
  ];
}

function hookSettings(hooks: Hook[]): string[] {
  return [...new Set(hooks.map(({ event }) => event))].flatMap((event) => {
    // A limit of 0 is none. Only the events that can add context take the setting.
    const limit = event === 'UserPromptSubmit' ? ',additionalContextLimit=0' : '';
    const handlers = hooks
      .filter((hook) => hook.event === event)
      .map(({ command }) => `{type="command",command=${JSON.stringify(command)}${limit}}`);
    return ['-c', `hooks.${event}=[{hooks=[${handlers.join(',')}]}]`];
  });
}
