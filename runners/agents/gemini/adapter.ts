import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Adapter, Grant, TurnSetup } from '../adapter.ts';
import { option } from '../arguments.ts';
import { homeWithGate, userHome } from './home.ts';
import { GeminiStream } from './stream.ts';

export const gemini: Adapter = {
  name: 'gemini',
  vendor: 'Google',
  family: 'Gemini',
  program: 'gemini',
  verified: true,
  install: 'npm install -g @google/gemini-cli',
  login: 'run `gemini` and sign in, or set GEMINI_API_KEY',
  models: ['auto', 'pro', 'flash', 'flash-lite'],
  powers: {
    read: 'reads and searches; no shell; trusts folder',
    probe: 'edits, shell; not sandboxed; trusts folder',
    write: 'edits, shell; not sandboxed; trusts folder',
    full: 'full access: any file, shell, network; trusts folder',
  },
  cumulative: [],
  unknownConversation: /^Error resuming session/,
  // After 5 and 10 seconds. Its own nine take four minutes.
  mostRetries: 2,
  invoke: (setup) => ({
    args: [
      // It does not run headless in a folder that it does not trust.
      ...['--skip-trust', '--output-format', 'stream-json'],
      ...option('--model', setup.model),
      ...option('--resume', setup.resume),
      ...option('--include-directories', setup.briefFolder),
      ...option('--include-directories', setup.skills?.folder ?? null),
      ...permissions(setup),
    ],
    stdin: setup.prompt,
    env: setup.gate ? { GEMINI_CLI_HOME: homeWithGate(setup.gate, setup) } : undefined,
  }),
  createDecoder: () => new GeminiStream(),
  gateDialect: (refusal) => (refusal === null ? {} : { decision: 'deny', reason: refusal }),
  skills: { grants: ['read', 'probe', 'write', 'full'] },
  ungatedFix: 'let its settings allow hooks and extensions, or choose another agent',
};

/** The higher priority wins. What we allow yields to the user's own rules, and what we deny does not. */
const allow = (rule: object): object => ({ ...rule, decision: 'allow', priority: 0 });
const deny = (rule: object, priority = 999): object => ({ ...rule, decision: 'deny', priority });

const READERS = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search'];
const SHELL = { toolName: 'run_shell_command' };
const WORK = [
  allow({ ...SHELL, allowRedirection: true, allowCommandSubstitution: true }),
  // Headless, it approves its own plan, and from then on approves every tool.
  deny({ toolName: ['enter_plan_mode', 'exit_plan_mode'] }),
];

const RULES: Record<Exclude<Grant, 'full'>, object[]> = {
  read: [{ toolName: READERS, decision: 'allow', priority: 999 }, deny({ toolName: '*' }, 998)],
  probe: WORK,
  write: WORK,
};

function permissions({ grant, env, skills, write }: TurnSetup): string[] {
  if (grant === 'full') return ['--approval-mode', 'yolo'];
  // Naming any policy would switch off the user's own.
  const ownPolicies = join(userHome(env), '.gemini', 'policies');
  const loading = (skills?.names ?? []).map((name) => ({
    toolName: 'activate_skill',
    argsPattern: `"name":"${name}"`,
    decision: 'allow',
    priority: 999,
  }));
  return [
    ...['--approval-mode', grant === 'read' ? 'default' : 'auto_edit'],
    ...option('--policy', ownPolicies),
    ...option('--policy', write('policy.toml', stringify({ rule: [...RULES[grant], ...loading] }))),
  ];
}
