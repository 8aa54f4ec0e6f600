import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SkillCopies, SkillSupport } from '../adapter.ts';
import { option } from '../arguments.ts';

const PLUGIN = 'enbanc';

export const SKILL_SUPPORT: SkillSupport = {
  // The Skill tool cannot be had for some skills only, so a reader could load those that the author wrote.
  grants: ['probe', 'write', 'full'],
  prefix: `${PLUGIN}:`,
  // Commands, arguments, variables and mentions of files.
  expands: /!`|```!|\$(?:ARGUMENTS|\d|\{CLAUDE_)|(?:^|\s)@(?=\S)/,
};

/** Makes a plugin of the turn's skills, which Claude Code loads for this one process. */
export function skillArguments(skills: SkillCopies | null): string[] {
  if (!skills) return [];
  const manifests = join(skills.root, '.claude-plugin');
  mkdirSync(manifests);
  writeFileSync(join(manifests, 'plugin.json'), JSON.stringify({ name: PLUGIN }));
  return [
    ...option('--plugin-dir', skills.root),
    // `--add-dir` would let it write there, and makes the TUI ask for trust.
    ...option('--allowedTools', `Read(/${skills.folder}/**)`),
    ...skills.names.flatMap((name) => option('--allowedTools', `Skill(${PLUGIN}:${name})`)),
  ];
}
