import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { parseJson } from '../../stream/json.ts';
import type { Adapter, GateHook, Grant, TurnSetup } from '../adapter.ts';
import { option } from '../arguments.ts';
import { opencodeProjectLogin, opencodeVariables } from './account.ts';
import { opencodeFiles } from './files.ts';
import { modelOverrideWarnings } from './model-override.ts';
import { OpenCodeStream } from './stream.ts';

export const opencode: Adapter = {
  name: 'opencode',
  vendor: null,
  family: null,
  program: 'opencode',
  verified: true,
  install: 'npm install -g opencode-ai',
  login: 'run `opencode auth login`',
  files: opencodeFiles,
  variables: opencodeVariables,
  projectLogin: opencodeProjectLogin,
  settingsWarnings: modelOverrideWarnings,
  // It gives a cost only for a model whose price it knows.
  reports: 'maybe',
  models: [],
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
  cumulative: [],
  unknownConversation: /^Error: Session not found/,
  resumesOnlyInPlace: true,
  // After 2, 4 and 8 seconds. Its own five take more than a minute.
  mostRetries: 3,
  invoke: (setup) => ({
    args: [
      // With a title given, it asks no model for one.
      ...['run', '--format', 'json', '--agent', 'enbanc', '--title', 'Enbanc'],
      // Only the log has the cause of an error that is not the provider's.
      ...['--print-logs', '--log-level', 'ERROR'],
      ...option('--model', setup.model),
      ...option('--session', setup.resume),
      ...(setup.grant === 'full' ? ['--auto'] : []),
    ],
    stdin: setup.prompt,
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config(setup)),
      ...(setup.isJudge && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
    },
  }),
  createDecoder: () => new OpenCodeStream(),
  // It tries to download a ripgrep that is missing, and loads no skill if it cannot.
  skills: { grants: ['read', 'probe', 'write', 'full'], needs: 'rg' },
  gateDialect: (refusal) => ({ refusal }),
};

/** The stream is silent about retries, however long they wait, and about compaction. So a plugin reports them. */
const STATUS_PLUGIN = `import { appendFileSync } from 'node:fs';

// Sub-agents have sessions of their own, which begin later.
let session;

export default async () => ({
  async event({ event }) {
    if (event.type === 'session.status') {
      session ??= event.properties.sessionID;
      console.log(JSON.stringify(event));
    }
    if (event.type === 'session.compacted' && event.properties.sessionID === session) {
      appendFileSync(process.env.ENBANC_COMPACTION_FILE, '\\n');
    }
  },
});
`;

/** Settings merge, so only a plugin can take away servers whose names it does not know. */
const NO_SERVERS_PLUGIN = `export default async () => ({
  async config(config) {
    config.mcp = {};
  },
});
`;

/** The shell is denied in the settings, and only this plugin lifts that: if it is not loaded, nothing runs. */
function gatePlugin({ client, socket }: GateHook): string {
  return `import gate from ${JSON.stringify(pathToFileURL(client).href)};

export default async ({ directory }) => ({
  async config({ agent: { enbanc } }) {
    delete enbanc.permission.bash;
  },
  async 'tool.execute.before'({ tool }, { args }) {
    if (tool !== 'bash') return;
    const input = { cwd: directory, tool_input: { command: args.command, dir_path: args.workdir } };
    const { refusal } = JSON.parse(await gate.ask(${JSON.stringify(socket)}, input));
    if (refusal !== null) throw new Error(refusal);
  },
});
`;
}

/** These come after the user's own rules, and the last rule that matches wins. */
const PERMISSIONS: Record<Grant, object> = {
  read: {
    '*': 'deny',
    read: { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny' },
    grep: 'allow',
    glob: 'allow',
  },
  probe: {},
  write: {},
  full: {},
};

const configSchema = z.looseObject({
  agent: z.looseObject({}).optional(),
  experimental: z.looseObject({}).optional(),
  skills: z.looseObject({ paths: z.array(z.string()).optional() }).optional(),
  plugin: z.array(z.unknown()).default([]),
});

/** Settings for this turn alone, over any that the user passes in the same variable. */
function config({ grant, briefFolder, env, gate, skills, loginSettings, write }: TurnSetup): object {
  const own = configSchema.catch({ plugin: [] }).parse(parseJson(env.OPENCODE_CONFIG_CONTENT ?? ''));
  const outside = [briefFolder, skills?.folder].flatMap((folder) => (folder ? `${folder}/*` : []));
  const permission = {
    ...PERMISSIONS[grant],
    ...(outside.length > 0 && { external_directory: allowing(outside) }),
    ...(skills && { skill: allowing(skills.names) }),
    ...(gate && { bash: 'deny' }),
  };
  const plugins = [
    write('status-plugin.mjs', STATUS_PLUGIN),
    ...(gate ? [write('gate-plugin.mjs', gatePlugin(gate))] : []),
    ...(grant === 'read' ? [write('no-servers-plugin.mjs', NO_SERVERS_PLUGIN)] : []),
  ];
  return {
    ...loginSettings,
    ...own,
    agent: { ...own.agent, enbanc: { mode: 'primary', permission } },
    // Whatever would ask is refused, and without this the first refusal ends the turn with no answer.
    experimental: { ...own.experimental, continue_loop_on_deny: true },
    skills: skills ? { ...own.skills, paths: [...(own.skills?.paths ?? []), skills.folder] } : own.skills,
    plugin: [...own.plugin, ...plugins.map((path) => pathToFileURL(path).href)],
  };
}

function allowing(patterns: string[]): object {
  return Object.fromEntries(patterns.map((pattern) => [pattern, 'allow']));
}
