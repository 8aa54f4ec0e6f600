import { type ChildProcess, spawn } from 'node:child_process';

/** In a flood, V8 would grow it to 48 MB, for no gain in speed. Starting at that size spares a start its collections. */
const YOUNG_HEAP = ['--min-semi-space-size=8', '--max-semi-space-size=8'];

let spare: ChildProcess | null = null;

/**
 * Starts a host that has no run yet, so that it loads its code while this process plans one. It reads and writes
 * nothing of the user's, and it leaves with this process unless it is taken.
 */
export function startSpareHost(): void {
  spare ??= startHostProcess(true);
}

/** A host that waits to be told its run. */
export function takeHost(expectsTerminal: boolean): ChildProcess {
  if (!expectsTerminal || !spare?.connected) return startHostProcess(expectsTerminal);
  const host = spare;
  spare = null;
  return host;
}

/** In a session of its own, where closing the terminal cannot reach it. */
function startHostProcess(expectsTerminal: boolean): ChildProcess {
  const args = [
    ...YOUNG_HEAP,
    process.argv[1] as string,
    'host',
    ...(expectsTerminal ? ['--expect-terminal'] : []),
  ];
  const host = spawn(process.execPath, args, {
    cwd: '/',
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  // Whoever takes it hears of a failure. Until then, it only means that there is no spare.
  return host.on('error', () => {});
}
