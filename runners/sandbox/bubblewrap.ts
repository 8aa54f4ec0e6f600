import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { findProgram } from '../agents/find-program.ts';
import type { Sandbox } from '../contract.ts';
import { plainLine } from '../output/plain-text.ts';
import { mountArguments } from './mounts.ts';

export interface CommandLine {
  program: string;
  args: string[];
}

export interface SandboxFault {
  kind: 'unsupported' | 'missing' | 'failed';
  /** As a clause. */
  cause: string;
}

/** What goes before bubblewrap's arguments, and after them. */
interface Wrapper {
  before: [string, ...string[]];
  after: string[];
}

const ENV = '/usr/bin/env';
const GROUP_SIGNALS = 'INT,QUIT,TERM,USR1,USR2';
const PROBE_MS = 20_000;
const EXIT_SIGNALLED = 128;

let probed: Wrapper | SandboxFault | undefined;

/** The command line that starts a program in a sandbox. Throws where there can be none. */
export function inSandbox(sandbox: Sandbox, cwd: string, { program, args }: CommandLine): CommandLine {
  probed ??= probe();
  if ('cause' in probed) throw new Error(probed.cause);
  // `env` would take such a path for a variable.
  const inner = program.includes('=') ? ['/bin/sh', '-c', 'exec "$@"', 'sh', program] : [program];
  return wrapped(probed, [...mountArguments(sandbox), '--chdir', cwd], [...inner, ...args]);
}

/** Why no sandbox can start on this machine, or null when one can. It is tried once. */
export function sandboxFault(): SandboxFault | null {
  probed ??= probe();
  return 'cause' in probed ? probed : null;
}

/** Bubblewrap reports a program's death by a signal as a shell does. */
export function signalBehind(exitCode: number | undefined): string | undefined {
  return Object.entries(constants.signals).find(([, number]) => EXIT_SIGNALLED + number === exitCode)?.[0];
}

function probe(): Wrapper | SandboxFault {
  if (process.platform !== 'linux') return { kind: 'unsupported', cause: 'bubblewrap runs only on Linux' };
  const bwrap = findProgram('bwrap', process.env, '/');
  if (!bwrap) return { kind: 'missing', cause: 'bubblewrap is not installed' };

  // Bubblewrap waits in its program's process group. If Ctrl+C or `kill 0` ended it, the terminal would hang up on
  // a program that handles the signal. Only an `env` from coreutils 8.31 on can keep signals from it.
  const shielded: Wrapper = {
    before: [ENV, `--block-signal=${GROUP_SIGNALS}`, bwrap],
    after: [ENV, `--default-signal=${GROUP_SIGNALS}`],
  };
  if (complaintOf(shielded) === null) return shielded;
  const bare: Wrapper = { before: [bwrap], after: [] };
  const complaint = complaintOf(bare);
  return complaint === null ? bare : { kind: 'failed', cause: `bubblewrap does not start (${complaint})` };
}

function complaintOf(wrapper: Wrapper): string | null {
  const mounts = mountArguments({ elsewhere: 'read', rules: [] });
  const { program, args } = wrapped(wrapper, mounts, ['/bin/sh', '-c', ':']);
  // Every start waits for this, and execa takes longer to load than the sandbox to start.
  const { status, stderr } = spawnSync(program, args, {
    cwd: '/',
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    timeout: PROBE_MS,
    killSignal: 'SIGKILL',
  });
  if (status === 0) return null;
  return plainLine(stderr ?? '', 160) || (status === null ? 'no answer' : `exit ${status}`);
}

function wrapped({ before, after }: Wrapper, options: string[], command: string[]): CommandLine {
  const [program, ...args] = before;
  return { program, args: [...args, ...options, '--', ...after, ...command] };
}
