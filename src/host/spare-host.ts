import { type ChildProcess, spawn } from 'node:child_process';

/** In a flood, V8 would grow it to 48 MB, for no gain in speed. Starting at this size spares a start some collections. */
const YOUNG_HEAP = ['--min-semi-space-size=4', '--max-semi-space-size=4'];
/** glibc would keep what each of V8's threads has freed, and large blocks too: some 20 MB in a flood. */
const FRUGAL_MALLOC = 'glibc.malloc.arena_max=1:glibc.malloc.mmap_threshold=131072';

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

/** For a host to call. The setting has been read by then, and agents and checks are not to inherit it. */
export function dropHostSettings(): void {
  if (process.env.GLIBC_TUNABLES === FRUGAL_MALLOC) delete process.env.GLIBC_TUNABLES;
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
    env: { GLIBC_TUNABLES: FRUGAL_MALLOC, ...process.env },
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  // Whoever takes it hears of a failure. Until then, it only means that there is no spare.
  return host.on('error', () => {});
}
