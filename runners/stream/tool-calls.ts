import type { AgentEvent } from './events.ts';

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

/** What the agents call their tools, in lower case. */
const SHELLS = new Set(['bash', 'shell', 'run_command', 'run_shell_command']);
const READERS = new Set([
  ...['read', 'read_file', 'read_many_files', 'view_file'],
  ...['grep', 'grep_search', 'glob', 'find_by_name'],
  ...['list', 'list_dir', 'list_directory'],
]);

/** The inputs that say what a tool works on, the most telling first. */
const SUBJECTS = [
  ...['file_path', 'filePath', 'notebook_path', 'TargetFile', 'AbsolutePath'],
  ...['pattern', 'Pattern', 'url', 'Url', 'query', 'Query'],
  ...['skill', 'description', 'path', 'dir_path', 'DirectoryPath', 'name'],
];

const READING_COMMAND = /^(cat|cd|find|grep|head|ls|nl|pwd|rg|sed -n|tail|wc|git (diff|grep|log|show))( |$)/;

/** How a call is shown when it starts. */
export function callStarted(call: ToolCall): AgentEvent {
  const command = commandOf(call);
  if (command !== null) return { type: 'command', command };
  return { type: 'tool', name: call.name, subject: firstString(call, SUBJECTS) ?? '' };
}

/** What a tool gives back is shown only if it is a command's output, or an error. */
export function callEnded(call: ToolCall, text: string, failed: boolean): AgentEvent[] {
  const command = commandOf(call);
  const isRead = command === null ? READERS.has(call.name.toLowerCase()) : onlyReads(command);
  const called: AgentEvent = { type: 'called', isRead, failed };
  return command !== null || failed ? [{ type: 'output', text, failed }, called] : [called];
}

/** Some agents read every file through the shell. This is a guess, fit only for a warning. */
export function onlyReads(command: string): boolean {
  const unquoted = command.replace(/'[^']*'|"[^"]*"|2>(&1|\/dev\/null)/g, '').trim();
  return (
    !unquoted.includes('>') && unquoted.split(/\s*[|&;\n]+\s*/).every((part) => READING_COMMAND.test(part))
  );
}

function commandOf(call: ToolCall): string | null {
  return SHELLS.has(call.name.toLowerCase()) ? firstString(call, ['command', 'CommandLine']) : null;
}

function firstString({ input }: ToolCall, keys: string[]): string | null {
  return keys.map((key) => input[key]).find((value) => typeof value === 'string') ?? null;
}
