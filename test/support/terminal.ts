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
  right: '\x1b[C',
  tab: '\t',
  focus: '\x1b[I',
  home: '\x1b[H',
  end: '\x1b[F',
  pageUp: '\x1b[5~',
  ctrlC: '\x03',
  ctrlZ: '\x1a',
  leavePane: '\x1d',
};

/** What a terminal sends for the mouse, at a cell counted from 0. */
export const MOUSE = {
  press: ({ x, y }) => `\x1b[<0;${x + 1};${y + 1}M`,
  drag: ({ x, y }) => `\x1b[<32;${x + 1};${y + 1}M`,
  release: ({ x, y }) => `\x1b[<0;${x + 1};${y + 1}m`,
  wheelUp: ({ x, y }) => `\x1b[<64;${x + 1};${y + 1}M`,
};

/**
 * Runs a program in a real PTY, and keeps the screen that its user would see. That screen can have a `margin` of
 * which the program is not told, where a line that is too wide shows.
 */
export function openTerminal(program, args, { cwd, env, size = { cols: 120, rows: 40 } }) {
  const { margin = 0 } = size;
  const screen = new xterm.Terminal({ cols: size.cols + margin, rows: size.rows, allowProposedApi: true });
  screen.loadAddon(new unicode11.Unicode11Addon());
  screen.unicode.activeVersion = '11';
  const titles = [];
  const copied = [];
  let bells = 0;
  screen.onTitleChange((title) => titles.push(title));
  screen.onBell(() => bells++);
  screen.parser.registerOscHandler(
    52,
    (data) => copied.push(Buffer.from(data.slice(2), 'base64').toString()) > 0,
  );
  const received = [];
  let isUpdating = false;
  let shown = '';
  let hasExited = false;

  const lines = () => {
    const buffer = screen.buffer.active;
    return Array.from({ length: screen.rows }, (_, row) =>
      buffer
        .getLine(buffer.baseY + row)
        .translateToString(true, 0, screen.cols)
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
    titles,
    /** All that was put on the clipboard. */
    copied,
    bells: () => bells,
    /** Where a text begins, on a line with no wide character before it. */
    placeOf(text) {
      const y = lines().findIndex((line) => line.includes(text));
      return { x: lines()[y].indexOf(text), y };
    },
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
      screen.resize(newSize.cols + margin, newSize.rows);
      child.resize(newSize);
    },
  };
}
