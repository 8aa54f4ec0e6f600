import { join } from 'node:path';
import type { Environment } from '../../contract.ts';
import type { AgentFiles } from '../adapter.ts';
import { homeOf } from '../settings-files.ts';

export const kimiFiles: AgentFiles = {
  steering: ['.kimi', '.kimi-code', '.agents', 'AGENTS.md', '.mcp.json'],
  skills: { project: [], user: [] },
  state: (env) => [kimiHome(env)],
  settings: (env) => ['config.toml', 'mcp.json', 'AGENTS.md'].map((name) => join(kimiHome(env), name)),
  transcripts: (env) =>
    ['sessions', 'session_index.jsonl', 'cache/query-store'].map((name) => join(kimiHome(env), name)),
};

export function kimiHome(env: Environment): string {
  return env.KIMI_CODE_HOME || join(homeOf(env), '.kimi-code');
}
