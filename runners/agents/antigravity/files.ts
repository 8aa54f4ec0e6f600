import { join } from 'node:path';
import type { AgentFiles } from '../adapter.ts';
import { homeOf } from '../settings-files.ts';

export const antigravityFiles: AgentFiles = {
  steering: ['.antigravity', '.agents', 'AGENTS.md', 'GEMINI.md'],
  skills: { project: [], user: [] },
  state: (env) => [join(homeOf(env), '.gemini')],
  settings: (env) => [join(homeOf(env), '.gemini/antigravity-cli/settings.json')],
  transcripts: () => [],
};
