import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { parseJson } from '../../stream/json.ts';
import type { Adapter, Grant, TurnSetup } from '../adapter.ts';
import { option } from '../arguments.ts';
import { DENIED_GIT } from '../denied-git.ts';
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
};

/** The stream is silent about retries, however long they wait, so a plugin adds them to it. */
const STATUS_PLUGIN = `export default async () => ({
  async event({ event }) {
    if (event.type === 'session.status') console.log(JSON.stringify(event));
  },
});
`;

/** These come after the user's own rules, and the last rule that matches wins. */
const PERMISSIONS: Record<Grant, object> = {
  read: {
    '*': 'deny',
    read: { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny' },
    grep: 'allow',
    glob: 'allow',
  },
  probe: {},
  write: { bash: Object.fromEntries(DENIED_GIT.map((pattern) => [pattern, 'deny'])) },
  full: {},
};

const configSchema = z.looseObject({
  agent: z.looseObject({}).optional(),
  experimental: z.looseObject({}).optional(),
  plugin: z.array(z.unknown()).default([]),
});

/** Settings for this turn alone, over any that the user passes in the same variable. */
function config({ grant, briefFolder, env, write }: TurnSetup): object {
  const own = configSchema.catch({ plugin: [] }).parse(parseJson(env.OPENCODE_CONFIG_CONTENT ?? ''));
  const outside = briefFolder ? { external_directory: { [`${briefFolder}/*`]: 'allow' } } : {};
  return {
    ...own,
    agent: { ...own.agent, enbanc: { mode: 'primary', permission: { ...PERMISSIONS[grant], ...outside } } },
    // Whatever would ask is refused, and without this the first refusal ends the turn with no answer.
    experimental: { ...own.experimental, continue_loop_on_deny: true },
    plugin: [...own.plugin, pathToFileURL(write('status-plugin.mjs', STATUS_PLUGIN)).href],
  };
}
