import unicode11 from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { expect, onTestFinished } from 'vitest';
import { spawnInPty } from '../../runners/pty/spawn.ts';

export const KEY = {
  enter: '\r',
  escape: '\x1b',
  up: '\x1b[A',
  down: '\x1b[B',
  left: '\x1b[D',
  home: '\x1b[H',
  end: '\x1b[F',
  pageUp: '\x1b[5~',
  ctrlC: '\x03',
  ctrlZ: '\x1a',
  leavePane: '\x1d',
};

/** Runs a program in a real PTY, and keeps the screen that its user would see. */
export function openTerminal(program, args, { cwd, env, size = { cols: 120, rows: 40 } }) {
  const screen = new xterm.Terminal({ ...size, allowProposedApi: true });
  screen.loadAddon(new unicode11.Unicode11Addon());
  screen.unicode.activeVersion = '11';
  const received = [];
  let isUpdating = false;
  let shown = '';
  let hasExited = false;

  const lines = () => {
    const buffer = screen.buffer.active;
    return Array.from({ length: screen.rows }, (_, row) =>
      buffer
        .getLine(buffer.baseY + row)
        .translateToString(true)
        .trimEnd(),
    );
  };
  // As on a real terminal, half of a synchronized update is never seen.
  screen.onWriteParsed(() => {
    isUpdating = screen.modes.synchronizedOutputMode;
    if (!isUpdating) shown = lines().join('\n');
  });

  const child = spawnInPty({
    program,
    args,
    cwd,
    env: { TERM: 'xterm-256color', COLORTERM: 'truecolor', ...env },
    stdin: null,
    size,
    onOutput(output) {
      received.push(Buffer.from(output));
      screen.write(output);
    },
  });
  const exited = child.exited.then(async (exit) => {
    hasExited = true;
    await new Promise((resolve) => screen.write('', resolve));
    shown = lines().join('\n');
    return exit;
  });
  /** What closing a terminal window does. */
  const close = () => {
    try {
      if (!hasExited) process.kill(child.pid, 'SIGHUP');
    } catch (error) {
      // It has exited, and its last output is still being read.
      if (error.code !== 'ESRCH') throw error;
    }
    return exited;
  };
  onTestFinished(close);

  return {
    pid: child.pid,
    screen,
    exited,
    close,
    text: () => shown,
    /** Every byte that reached the terminal. */
    raw: () => Buffer.concat(received).toString(),
    press: (...keys) => child.write(keys.join('')),
    sees: (expected) => expect.poll(() => shown, { interval: 20 }).toMatch(expected),
    seesNo: (expected) => expect.poll(() => shown, { interval: 20 }).not.toMatch(expected),
    /** The first cell of a text on the screen. */
    cellOf(text) {
      const row = lines().findIndex((line) => line.includes(text));
      const line = screen.buffer.active.getLine(screen.buffer.active.baseY + row);
      const columns = Array.from({ length: screen.cols }, (_, column) => column);
      return line.getCell(columns.find((column) => line.translateToString(true, column).startsWith(text)));
    },
    resize(newSize) {
      screen.resize(newSize.cols, newSize.rows);
      child.resize(newSize);
    },
  };
}
