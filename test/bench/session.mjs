import { readFileSync } from 'node:fs';
import xterm from '@xterm/headless';
import pty from 'node-pty';

export const SIZE = { cols: 200, rows: 50 };
const PATIENCE_MS = 600_000;

/** Runs a program in a PTY, keeps the screen that its user would see, and tells what its processes cost. */
export function openSession(program, args, { cwd, env }) {
  const screen = new xterm.Terminal({ ...SIZE, scrollback: 0, allowProposedApi: true });
  const watchers = new Set();
  const startedAt = performance.now();
  const child = pty.spawn(program, args, { ...SIZE, cwd, env, name: 'xterm-256color', encoding: null });
  const exited = new Promise((resolve) => child.onExit(resolve));
  const pids = [child.pid];

  const text = () =>
    Array.from({ length: SIZE.rows }, (_, row) =>
      screen.buffer.active.getLine(row).translateToString(true),
    ).join('\n');
  screen.onData((reply) => reply && child.write(reply));
  child.onData((output) => {
    const arrivedAt = performance.now();
    // After input, xterm parses at once and not on a timer.
    screen.input('', true);
    screen.write(output, () => {
      const shown = watchers.size > 0 ? text() : '';
      for (const watcher of watchers) watcher(shown, arrivedAt);
    });
  });

  return {
    startedAt,
    exited,
    press: (keys) => child.write(keys),
    /** Counts a server that the program has started as part of it. */
    adopt: (pid) => pids.push(pid),
    cost: () => costOf(pids),
    /** Resolves to the time at which the last of these texts arrived. */
    sees: (...texts) =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(new Error(`Never saw ${texts}:\n${text()}`)), PATIENCE_MS);
        const watcher = (shown, at) => {
          if (!texts.every((each) => shown.includes(each))) return;
          clearTimeout(timer);
          watchers.delete(watcher);
          resolve(at);
        };
        watchers.add(watcher);
        watcher(text(), performance.now());
      }),
    close() {
      child.kill();
      return exited;
    },
  };
}

/** Of these processes with all their threads, and not of the programs in their panes. */
export function costOf(pids) {
  const cost = { cpuMs: 0, peakMb: 0 };
  for (const pid of pids) {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
    cost.cpuMs += (Number(user) + Number(system)) * 10;
    cost.peakMb += Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
  }
  return cost;
}
