import { join } from 'node:path';
import type { Environment } from '../../contract.ts';
import type { AgentFiles } from '../adapter.ts';
import { homeOf } from '../settings-files.ts';

export const geminiFiles: AgentFiles = {
  steering: ['.gemini', '.agents', 'GEMINI.md'],
  skills: { project: ['.gemini'], user: ['.gemini'] },
  state: (env) => [join(userHome(env), '.gemini')],
  settings: (env) =>
    ['settings.json', 'trustedFolders.json', 'GEMINI.md', 'policies', 'extensions'].map((name) =>
      join(userHome(env), '.gemini', name),
    ),
  transcripts: (env) => [join(userHome(env), '.gemini/tmp')],
};

/** The folder that holds the user's `.gemini`. */
export function userHome(env: Environment): string {
  return env.GEMINI_CLI_HOME || homeOf(env);
}
