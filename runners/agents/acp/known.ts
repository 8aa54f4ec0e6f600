export interface KnownAgent {
  name: string;
  /** Who sees the code. Null when that depends on its settings. */
  vendor: string | null;
  /** What starts it as a server of the Agent Client Protocol. */
  command: [string, ...string[]];
  /** Globs for the files of a project from which it takes instructions or settings. */
  steering: string[];
  /** Its own folders, from the user's home. */
  state: string[];
  /** Prefixes and names of the variables by which it reaches its provider. */
  variables: string[];
}

/** The agents that need no config. None of them has been run by our tests. */
export const KNOWN_ACP_AGENTS: KnownAgent[] = [
  {
    name: 'copilot',
    vendor: 'GitHub',
    command: ['copilot', '--acp', '--stdio'],
    steering: ['.github/copilot-instructions.md'],
    state: ['.copilot'],
    variables: ['COPILOT_*'],
  },
  {
    name: 'cursor',
    vendor: 'Cursor',
    command: ['cursor-agent', 'acp'],
    steering: ['.cursor', '.cursorrules'],
    state: ['.cursor', '.config/cursor'],
    variables: ['CURSOR_*'],
  },
  {
    name: 'qwen',
    vendor: null,
    command: ['qwen', '--acp'],
    steering: ['.qwen', 'QWEN.md'],
    state: ['.qwen'],
    variables: ['QWEN_*', 'DASHSCOPE_*', 'OPENAI_*'],
  },
  {
    name: 'kiro',
    vendor: 'Amazon',
    command: ['kiro-cli-chat', 'acp'],
    steering: ['.kiro'],
    state: ['.kiro', '.local/share/kiro-cli'],
    variables: ['KIRO_*'],
  },
  {
    name: 'kilo',
    vendor: null,
    command: ['kilo', 'acp'],
    steering: ['.kilo', '.kilocode'],
    state: ['.config/kilo', '.local/share/kilo', '.local/state/kilo'],
    variables: ['KILO_*'],
  },
  {
    name: 'devin',
    vendor: 'Cognition',
    command: ['devin', 'acp'],
    steering: ['.devin'],
    state: ['.config/devin', '.local/share/devin'],
    variables: ['DEVIN_*'],
  },
  {
    name: 'droid',
    vendor: 'Factory',
    command: ['droid', 'exec', '--output-format', 'acp'],
    steering: ['.factory'],
    state: ['.factory'],
    variables: ['FACTORY_*'],
  },
  {
    name: 'grok',
    vendor: 'xAI',
    command: ['grok', 'agent', 'stdio'],
    steering: ['.grok'],
    state: ['.grok'],
    variables: ['GROK_*', 'XAI_*'],
  },
  {
    name: 'junie',
    vendor: 'JetBrains',
    command: ['junie', '--acp=true'],
    steering: ['.junie'],
    state: ['.junie'],
    variables: ['JUNIE_*'],
  },
  { name: 'pi', vendor: null, command: ['pi-acp'], steering: ['.pi'], state: ['.pi'], variables: ['PI_*'] },
];
