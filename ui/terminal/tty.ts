import { writeSync } from 'node:fs';
import { constants } from 'node:os';
import type { Size } from '../../src/host/screen.ts';
import type { TerminalInfo } from '../../src/host/wire.ts';
import { copyToClipboard } from './clipboard.ts';
import { runEditor } from './editor.ts';

/** The title is put by. Then the alternate screen, no cursor, no wrapping, bracketed paste. */
const ENTER = '\x1b[22;0t\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[2J';
/** A screen may have switched these on. */
const NO_MOUSE_OR_FOCUS = '\x1b[?1000l\x1b[?1002l\x1b[?1006l\x1b[?1004l';
/** It starts by cancelling a sequence or an update that was cut off halfway. */
const RESTORE = `\x18\x1b[?2026l\x1b[0m${NO_MOUSE_OR_FOCUS}\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l\x1b[23;0t`;
const FATAL_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

let held: Tty | null = null;

export function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY) && process.env.TERM !== 'dumb';
}

/** Takes over the real terminal for `work`, and restores it on every way out. Calls may nest. */
export async function withTty<Result>(work: (tty: Tty) => Promise<Result>): Promise<Result> {
  if (held) return work(held);
  const tty = new Tty();
  held = tty;
  try {
    return await work(tty);
  } finally {
    held = null;
    tty.release();
  }
}

/** The terminal, while a screen has it. */
export function heldTty(): Tty | null {
  return held;
}

export class Tty {
  /** Also called after a suspension, when everything must be drawn again. */
  onResize: (size: Size) => void = () => {};
  readonly #afterwards: string[] = [];
  readonly #undo: (() => void)[] = [];
  #reader: ((bytes: Buffer) => void) | null = null;
  #unread: Buffer[] = [];
  #isTaken = false;
  #isEditing = false;

  constructor() {
    this.#listen(process, 'exit', () => this.#restore());
    for (const signal of FATAL_SIGNALS) {
      this.#listen(process, signal, () => {
        const isForEditor = this.#isEditing && (signal === 'SIGINT' || signal === 'SIGQUIT');
        if (!isForEditor) process.exit(128 + constants.signals[signal]);
      });
    }
    this.#listen(process, 'SIGTSTP', () => this.suspend());
    this.#listen(process.stdin, 'data', (bytes) => {
      this.#unread.push(bytes);
      this.#deliver();
    });
    this.#listen(process.stdout, 'resize', () => this.onResize(this.info.size));
    // Either means that the terminal has gone.
    this.#listen(process.stdin, 'end', () => process.exit(128 + constants.signals.SIGHUP));
    this.#listen(process.stdin, 'error', () => process.exit(128 + constants.signals.SIGHUP));
    this.#take();
  }

  get info(): TerminalInfo {
    const { stdout, env } = process;
    // Node assumes that a CI system has no colours, but this is a real terminal.
    const { CI: _, ...terminalEnv } = env;
    const depth = stdout.getColorDepth(terminalEnv);
    return {
      size: { cols: stdout.columns || 80, rows: stdout.rows || 24 },
      term: env.TERM ?? '',
      // Node also stops at 256 colours inside tmux, whatever COLORTERM says.
      colorDepth: depth > 1 && /^(truecolor|24bit)$/.test(env.COLORTERM ?? '') ? 24 : depth,
      locale: env.LC_ALL || env.LC_CTYPE || env.LANG || '',
    };
  }

  /** While it is null, as between two screens, what is typed waits for the next reader. */
  set onInput(reader: ((bytes: Buffer) => void) | null) {
    this.#reader = reader;
    queueMicrotask(() => this.#deliver());
  }

  /** Returns input that a reader has not used, for the next one. */
  putBack(chunks: Buffer[]): void {
    this.#unread = [...chunks.filter((chunk) => chunk.length > 0), ...this.#unread];
  }

  dropUnread(): void {
    this.#unread = [];
  }

  write(output: string | Buffer): void {
    process.stdout.write(output);
  }

  /** Prints text once the shell has its screen back. */
  printAfterwards(text: string): void {
    this.#afterwards.push(text);
  }

  /** Ctrl+Z. The whole process group stops, as it would had the terminal sent the signal. */
  suspend(): void {
    this.#lend(() => process.kill(0, 'SIGTSTP'));
  }

  edit(path: string, line: number | null): void {
    this.#isEditing = true;
    this.#lend(() => runEditor(path, line));
    // A signal that came meanwhile is heard only in the event loop's next round.
    setImmediate(() =>
      setImmediate(() => {
        this.#isEditing = false;
      }),
    );
  }

  copy(text: string): void {
    copyToClipboard(text, this.write);
  }

  release(): void {
    this.#restore();
    for (const undo of this.#undo) undo();
    process.stdin.pause();
    for (const text of this.#afterwards) process.stdout.write(`${text}\n`);
  }

  /** Chunks are not joined, since Escape and a later key would then read as Alt and that key. */
  #deliver(): void {
    while (this.#reader && this.#unread.length > 0) this.#reader(this.#unread.shift() as Buffer);
  }

  #lend(borrower: () => void): void {
    this.#restore();
    // With no handler, Ctrl+Z in the borrower stops this process too, and the shell gets its prompt back.
    const handlers = process.listeners('SIGTSTP');
    process.removeAllListeners('SIGTSTP');
    borrower();
    for (const handler of handlers) process.on('SIGTSTP', handler);
    this.#take();
    // The terminal may have been resized meanwhile, which a stopped process is not told.
    process.kill(process.pid, 'SIGWINCH');
    this.onResize(this.info.size);
  }

  #take(): void {
    this.#isTaken = true;
    process.stdin.setRawMode(true);
    process.stdin.resume();
    this.write(ENTER);
  }

  #restore(): void {
    if (!this.#isTaken) return;
    this.#isTaken = false;
    try {
      writeSync(process.stdout.fd, RESTORE);
      process.stdin.setRawMode(false);
    } catch {
      // The terminal has gone, and there is nothing left to restore.
    }
  }

  #listen(emitter: NodeJS.EventEmitter, event: string, listener: (bytes: Buffer) => void): void {
    emitter.on(event, listener);
    this.#undo.push(() => emitter.off(event, listener));
  }
}
