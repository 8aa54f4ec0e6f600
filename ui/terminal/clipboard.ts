import { spawn } from 'node:child_process';

/**
 * Puts text on the clipboard. The terminal's own sequence (OSC 52) works over SSH, but tmux and some terminals ignore
 * it, so the machine's tool is run as well.
 */
export function copyToClipboard(text: string, write: (output: string) => void): void {
  write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  for (const [program = '', ...args] of tools()) {
    const child = spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'] });
    // A tool that is missing leaves the others.
    child.on('error', () => {});
    child.stdin.on('error', () => {});
    child.stdin.end(text);
    child.unref();
  }
}

function tools(): string[][] {
  const { TMUX, WAYLAND_DISPLAY, DISPLAY } = process.env;
  return [
    ...(TMUX ? [['tmux', 'load-buffer', '-w', '-']] : []),
    ...(process.platform === 'darwin' ? [['pbcopy']] : []),
    ...(WAYLAND_DISPLAY ? [['wl-copy']] : []),
    ...(DISPLAY && !WAYLAND_DISPLAY ? [['xclip', '-selection', 'clipboard']] : []),
  ];
}
