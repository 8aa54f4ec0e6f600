import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';

/** The editor is the user's own shell line. The file comes as an argument, so its name is never read as code. */
const RUN_EDITOR = `trap : INT QUIT; eval "$0"' "$@"' || { printf '\\n%s ended with status %s. Set $EDITOR to change it. Press Enter. ' "$0" $?; read -r _; }`;

/** Blocks until the editor has left. The caller has given it the terminal. */
export function runEditor(path: string, line: number | null): void {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  spawnSync('sh', ['-c', RUN_EDITOR, editor, ...placeArguments(editor, path, line)], { stdio: 'inherit' });
}

function placeArguments(editor: string, path: string, line: number | null): string[] {
  const program = basename(editor.trim().split(/\s+/)[0] ?? '');
  if (line === null) return [path];
  if (/^(code|code-insiders|codium|cursor)$/.test(program)) return ['--goto', `${path}:${line}`];
  if (/^(hx|helix|subl|zed)$/.test(program)) return [`${path}:${line}`];
  return [`+${line}`, path];
}
