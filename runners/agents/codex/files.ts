import { join } from 'node:path';
import type { Environment } from '../../contract.ts';
import type { AgentFiles } from '../adapter.ts';
import { databasesIn, homeOf } from '../settings-files.ts';

export const codexFiles: AgentFiles = {
  steering: ['.codex', '.agents', 'AGENTS.md', 'AGENTS.override.md'],
  skills: { project: ['.codex'], user: ['.codex'] },
  state: (env) => [codexHome(env)],
  settings: (env) =>
    ['config.toml', 'hooks.json', 'AGENTS.md', 'rules'].map((name) => join(codexHome(env), name)),
  transcripts: (env) => [
    ...['sessions', 'archived_sessions', 'memories', 'history.jsonl'].map((name) =>
      join(codexHome(env), name),
    ),
    ...databasesIn(codexHome(env)),
  ],
};

export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(homeOf(env), '.codex');
}
