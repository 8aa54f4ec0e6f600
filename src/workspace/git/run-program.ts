import { resolve } from 'node:path';
import { shellWord } from '../../base/shell-word.ts';
import { Shell } from './shell.ts';

export type Invocation = {
  cwd: string;
  /** What most invocations have in common. */
  env: NodeJS.ProcessEnv;
  /** Set on top of `env`. */
  variables: Record<string, string>;
  input: Buffer | string;
  /** A program that writes more is ended, and its output is cut there. */
  maxBytes: number;
};

export type Ending = {
  output: Buffer;
  errors: Buffer;
  /** Why the program failed, or null when it did not. */
  fault: string | null;
  isCut: boolean;
  /** The program or its folder does not exist. */
  isMissing: boolean;
};

const EXIT_MISSING = 127;

/**
 * Runs a program to its end. Node forks to start one, which holds up the event loop for longer than most git commands
 * take, and for longer the more memory it has. So programs are started by a few small shells that wait for the next.
 */
export async function runProgram(program: string, args: string[], invocation: Invocation): Promise<Ending> {
  const { cwd, env, variables, input, maxBytes } = invocation;
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${shellWord(value)}`);
  const command = [
    `cd -P ${shellWord(resolve(cwd))} || exit ${EXIT_MISSING};`,
    ...assignments.map((assignment) => `export ${assignment};`),
    'exec',
    ...[program, ...args].map(shellWord),
  ].join(' ');
  // A shell would drop it, and so run another command than this.
  if (command.includes('\0')) return failed(`An argument of ${program} holds a null character`);

  try {
    const { output, errors, code } = await Shell.idle(env).run(command, Buffer.from(input), maxBytes);
    const isCut = code === null;
    const failure = isCut ? `wrote more than ${maxBytes} bytes` : `ended with exit code ${code}`;
    const fault = code === 0 ? null : `${program} ${failure}`;
    return { output, errors, fault, isCut, isMissing: code === EXIT_MISSING };
  } catch (error) {
    return failed(`${program} could not be run: ${(error as Error).message}`);
  }
}

function failed(fault: string): Ending {
  return { output: Buffer.of(), errors: Buffer.of(), fault, isCut: false, isMissing: false };
}
