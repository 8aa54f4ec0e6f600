import { constants } from 'node:os';
import { formatDuration } from '../../src/base/quantities.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { hasTerminal, heldTty, type Tty } from './tty.ts';

/** Work that is over by the first tick shows nothing. */
const TICK_MS = 250;
const CLEAR_LINE = '\r\x1b[0m\x1b[2K';
const CTRL_C = 0x03;
const CTRL_Z = 0x1a;

export interface ProgressOptions {
  /**
   * What Ctrl+C does while a screen has the terminal, which then sends no signal. By default, the process ends.
   * With null, the key waits for the next screen like any other.
   */
  onInterrupt?: (() => void) | null;
  /** The work may ask for a password in the shell's screen, so nothing may be written over its line. */
  mayPrompt?: boolean;
}

/**
 * Says what is being done, and for how long, on one line of the terminal. It loads no Ink, so that a run which
 * skips the launch screen pays nothing for it.
 */
export async function withProgress<Result>(
  text: string,
  work: () => Promise<Result>,
  { onInterrupt = () => process.exit(128 + constants.signals.SIGINT), mayPrompt }: ProgressOptions = {},
): Promise<Result> {
  const tty = heldTty();
  if (!tty && !(hasTerminal() && process.stderr.isTTY)) return work();
  if (!tty && mayPrompt) {
    process.stderr.write(`${oneLine(text)}...\n`);
    return work();
  }

  const began = Date.now();
  let isShown = false;
  const write = (line: string): void => {
    // A screen keeps all but its last line, whose keys no longer apply.
    if (tty) tty.write(`\x1b[${tty.info.size.rows}H${CLEAR_LINE} ${line}`);
    else process.stderr.write(`${CLEAR_LINE}\x1b[?7l${line}\x1b[?7h`);
  };
  const timer = setInterval(() => {
    isShown = true;
    const end = `... ${formatDuration(Date.now() - began)}${onInterrupt ? '  (Ctrl+C stops)' : ''}`;
    write(oneLine(text, Math.max(10, (process.stdout.columns || 80) - end.length - 2)) + end);
  }, TICK_MS);
  const stopListening = tty && onInterrupt && listenForInterrupt(tty, onInterrupt);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    stopListening?.();
    if (isShown && !tty) write('');
  }
}

/** Other keys wait for the next screen. */
function listenForInterrupt(tty: Tty, onInterrupt: () => void): () => void {
  let typed: Buffer[] = [];
  tty.onInput = (bytes) => {
    if (bytes.includes(CTRL_C)) {
      typed = [];
      onInterrupt();
    } else if (bytes.includes(CTRL_Z)) tty.suspend();
    else typed.push(bytes);
  };
  return () => {
    tty.onInput = null;
    tty.putBack(typed);
  };
}
