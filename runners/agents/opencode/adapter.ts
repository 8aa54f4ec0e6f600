import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { parseJson } from '../../stream/json.ts';
import type { Adapter, GateHook, Grant, TurnSetup } from '../adapter.ts';
import { option } from '../arguments.ts';
import { OpenCodeStream } from './stream.ts';

export const opencode: Adapter = {
  name: 'opencode',
  vendor: null,
  family: null,
  program: 'opencode',
  verified: true,
  install: 'npm install -g opencode-ai',
  login: 'run `opencode auth login`',
  models: [],
  powers: {
    read: 'reads and searches; no shell',
    probe: 'edits, shell; not sandboxed',
    write: 'edits, shell; not sandboxed',
    full: 'full access: any file, shell, network',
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
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config(setup)) },
  }),
  createDecoder: () => new OpenCodeStream(),
  gateDialect: (refusal) => ({ refusal }),
};

/** The stream is silent about retries, however long they wait, so a plugin adds them to it. */
const STATUS_PLUGIN = `export default async () => ({
  async event({ event }) {
    if (event.type === 'session.status') console.log(JSON.stringify(event));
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
  plugin: z.array(z.unknown()).default([]),
});

/** Settings for this turn alone, over any that the user passes in the same variable. */
function config({ grant, briefFolder, env, gate, write }: TurnSetup): object {
  const own = configSchema.catch({ plugin: [] }).parse(parseJson(env.OPENCODE_CONFIG_CONTENT ?? ''));
  const outside = briefFolder ? { external_directory: { [`${briefFolder}/*`]: 'allow' } } : {};
  const permission = { ...PERMISSIONS[grant], ...outside, ...(gate && { bash: 'deny' }) };
  const plugins = [
    write('status-plugin.mjs', STATUS_PLUGIN),
    ...(gate ? [write('gate-plugin.mjs', gatePlugin(gate))] : []),
  ];
  return {
    ...own,
    agent: { ...own.agent, enbanc: { mode: 'primary', permission } },
    // Whatever would ask is refused, and without this the first refusal ends the turn with no answer.
    experimental: { ...own.experimental, continue_loop_on_deny: true },
    plugin: [...own.plugin, ...plugins.map((path) => pathToFileURL(path).href)],
  };
}
