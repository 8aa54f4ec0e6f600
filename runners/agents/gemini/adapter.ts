import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Adapter, Grant, Invocation, TurnSetup } from '../adapter.ts';
import { option } from '../arguments.ts';
import { examineGemini, geminiProjectLogin } from './account.ts';
import { geminiFiles, userHome } from './files.ts';
import { makeTurnHome } from './home.ts';
import { GeminiStream } from './stream.ts';

export const gemini: Adapter = {
  name: 'gemini',
  vendor: 'Google',
  family: 'Gemini',
  program: 'gemini',
  verified: true,
  install: 'npm install -g @google/gemini-cli',
  login: 'run `gemini` and sign in, or set GEMINI_API_KEY',
  keyVariable: 'GEMINI_API_KEY',
  files: geminiFiles,
  variables: () => ['GEMINI_*', 'GOOGLE_*'],
  examine: examineGemini,
  projectLogin: geminiProjectLogin,
  reports: 'tokens',
  models: ['auto', 'pro', 'flash', 'flash-lite'],
  powers: {
    read: 'reads and searches; no shell; trusts folder',
    probe: 'edits, shell; not sandboxed; trusts folder',
    write: 'edits, shell; not sandboxed; trusts folder',
    full: 'full access: any file, shell, network; trusts folder',
  },
  sandboxedPowers: {
    probe: 'edits, shell; sandboxed; trusts folder',
    write: 'edits, shell; sandboxed; trusts folder',
    full: 'full access: most files; trusts folder',
  },
  cumulative: [],
  unknownConversation: /^Error resuming session/,
  // After 5 and 10 seconds. Its own nine take four minutes.
  mostRetries: 2,
  invoke,
  createDecoder: () => new GeminiStream(),
  gateDialect: (refusal) => (refusal === null ? {} : { decision: 'deny', reason: refusal }),
  skills: { grants: ['read', 'probe', 'write', 'full'] },
  ungatedFix: 'let its settings allow hooks and extensions, or choose another agent',
};

function invoke(setup: TurnSetup): Invocation {
  const { home, command } = makeTurnHome(setup);
  return {
    args: [
      // It does not run headless in a folder that it does not trust.
      ...['--skip-trust', '--output-format', 'stream-json'],
      ...option('--model', setup.model),
      ...option('--resume', setup.resume),
      ...option('--include-directories', setup.briefFolder),
      ...option('--include-directories', setup.skills?.folder ?? null),
      // An empty list would allow every server.
      ...option('--allowed-mcp-server-names', setup.grant === 'read' ? command : null),
      ...permissions(setup),
    ],
    // In a plain prompt it takes each `@word` for a file, and rewrites it. A command's argument stays as it is.
    stdin: `/${command} ${setup.prompt}`,
    env: { GEMINI_CLI_HOME: home, ...(setup.isJudge && distrust(setup)) },
  };
}

/** It loads the project's hooks and servers before `--skip-trust` counts, and then only from a listed folder. */
function distrust({ cwd, write }: TurnSetup): Invocation['env'] {
  return {
    GEMINI_CLI_TRUST_WORKSPACE: undefined,
    GEMINI_CLI_TRUSTED_FOLDERS_PATH: write('trusted-folders.json', JSON.stringify({ [cwd]: 'DO_NOT_TRUST' })),
  };
}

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
