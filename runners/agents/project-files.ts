import { KNOWN_ACP_AGENTS } from './acp/known.ts';
import { antigravityFiles } from './antigravity/files.ts';
import { claudeFiles } from './claude/files.ts';
import { codexFiles } from './codex/files.ts';
import { geminiFiles } from './gemini/files.ts';
import { kimiFiles } from './kimi/files.ts';
import { opencodeFiles } from './opencode/files.ts';

// Any layer may import this module, so it loads only the agents' declarations and no adapter.
const DECLARED = [claudeFiles, codexFiles, geminiFiles, opencodeFiles, kimiFiles, antigravityFiles];

/** The names, at any depth of a project, of the files and folders that steer some agent. */
export const STEERING_NAMES = [
  ...new Set([...DECLARED, ...KNOWN_ACP_AGENTS].flatMap(({ steering }) => steering)),
];

/** The folders whose `skills` some agent loads, the stronger first. `.agents` is common to all. */
export function skillFolders(scope: 'project' | 'user'): string[] {
  return ['.agents', ...DECLARED.flatMap(({ skills }) => skills[scope])];
}
