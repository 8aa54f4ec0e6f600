import { execa } from 'execa';
import type { Place } from './adapter.ts';

export interface ProgramAnswer {
  /** Null when it could not start, or was killed. */
  exitCode: number | null;
  timedOut: boolean;
  stdout: string;
  stderr: string;
  /** Why it failed, in the words of the system. */
  shortMessage: string;
}

const MOST_OUTPUT = 1_000_000;

/** Runs a short command of a program, such as `--version`. Nothing that it starts outlives the question. */
export async function askProgram(
  program: string,
  args: string[],
  { cwd, env }: Place,
  seconds = 5,
): Promise<ProgramAnswer> {
  // In a group of its own, a wrapper script can be ended together with its children.
  const child = execa(program, args, {
    cwd,
    env,
    extendEnv: false,
    stdin: 'ignore',
    detached: true,
    reject: false,
    maxBuffer: MOST_OUTPUT,
    timeout: seconds * 1000,
    killSignal: 'SIGKILL',
  });
  child.once('exit', () => endGroup(child.pid));
  const { exitCode = null, timedOut, stdout = '', stderr = '', shortMessage = '' } = await child;
  return { exitCode, timedOut, stdout, stderr, shortMessage };
}

function endGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // It left nothing behind.
  }
}
