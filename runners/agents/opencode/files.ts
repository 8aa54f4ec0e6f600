import { join } from 'node:path';
import type { Environment } from '../../contract.ts';
import type { AgentFiles } from '../adapter.ts';
import { databasesIn, xdgFolder } from '../settings-files.ts';

export const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc'];

export const opencodeFiles: AgentFiles = {
  steering: ['.opencode', '.agents', 'AGENTS.md', ...CONFIG_NAMES],
  skills: { project: ['.opencode'], user: ['.opencode', '.config/opencode'] },
  // It installs the packages of its plugins beside its config.
  state: (env) =>
    (['DATA', 'STATE', 'CACHE', 'CONFIG'] as const).map((kind) => join(xdgFolder(env, kind), 'opencode')),
  settings: (env) => [
    ...['config.json', ...CONFIG_NAMES].map((name) => join(configFolder(env), name)),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
  ],
  transcripts: (env) => databasesIn(join(xdgFolder(env, 'DATA'), 'opencode')),
  hasLoginAmongTranscripts: true,
};

export function configFolder(env: Environment): string {
  return join(xdgFolder(env, 'CONFIG'), 'opencode');
}
