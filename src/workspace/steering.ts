import picomatch from 'picomatch';

const FOLDERS = 'agents,antigravity,claude,codex,cursor,devin,gemini,kimi,kimi-code,opencode,pi';

/** Whether agents read their instructions or settings from this path. Some file systems ignore letter case. */
export const steersAgents: (path: string) => boolean = picomatch(
  [
    `**/.{${FOLDERS}}`,
    `**/.{${FOLDERS}}/**`,
    '**/{AGENTS,AGENTS.override,CLAUDE,CLAUDE.local,GEMINI}.md',
    '**/{.cursorrules,.mcp.json,opencode.json,opencode.jsonc}',
    '.github/copilot-instructions.md',
  ],
  { dot: true, flags: 'is' },
);
