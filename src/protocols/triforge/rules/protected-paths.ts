import picomatch from 'picomatch';

const AGENT_FOLDERS = 'claude,codex,agents,antigravity,gemini,opencode,kimi-code,cursor,devin,pi';

/** What steers the agents of later runs. */
export const isProtected: (path: string) => boolean = picomatch(
  [
    'ops/roster.toml',
    `.{${AGENT_FOLDERS}}`,
    `.{${AGENT_FOLDERS}}/**`,
    '{opencode.json,opencode.jsonc,.cursorrules,.gitmodules}',
    '**/{AGENTS.md,AGENTS.override.md,CLAUDE.md,CLAUDE.local.md,.mcp.json}',
  ],
  { dot: true, flags: 'is' },
);
