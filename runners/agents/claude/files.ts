import { join } from 'node:path';
import type { Environment } from '../../contract.ts';
import type { AgentFiles } from '../adapter.ts';
import { homeOf } from '../settings-files.ts';

export const claudeFiles: AgentFiles = {
  steering: ['.claude', 'CLAUDE.md', 'CLAUDE.local.md', '.mcp.json'],
  skills: { project: ['.claude'], user: ['.claude'] },
  state: (env) => [configFolder(env), join(env.CLAUDE_CONFIG_DIR || homeOf(env), '.claude.json')],
  settings: (env) => [
    ...['settings.json', 'CLAUDE.md'].map((name) => join(configFolder(env), name)),
    // In a read-only home it would rewrite this in place and with no lock. It does without if it cannot.
    join(homeOf(env), '.claude.json'),
  ],
  transcripts: (env) => ['projects', 'history.jsonl'].map((name) => join(configFolder(env), name)),
};

function configFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
}
