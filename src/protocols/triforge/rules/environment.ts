const FOR_ALL = ['HOME', 'PATH', 'TMPDIR', 'TERM', 'LANG', 'COLORTERM', 'USER'];

/** What each built-in agent needs to reach its own provider. */
const OWN_KEYS = new Map([
  ['claude', ['ANTHROPIC_*', 'CLAUDE_*']],
  ['codex', ['OPENAI_*', 'CODEX_*']],
  ['gemini', ['GEMINI_*', 'GOOGLE_*']],
  ['antigravity', ['GEMINI_*', 'GOOGLE_*']],
  ['opencode', ['OPENCODE_*', 'OPENROUTER_API_KEY']],
  ['kimi', ['KIMI_*']],
]);

/** The only variables of the user's that a builder gets. */
export function variablesFor(agent: string): string[] {
  return [...FOR_ALL, ...(OWN_KEYS.get(agent) ?? [])];
}
