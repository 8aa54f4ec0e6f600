import { plainLine } from '../../../runners/output/plain-text.ts';
import { errorMessage } from '../../base/errors.ts';
import { type Observation, ok, problem } from './observation.ts';

/** It answers only if it is on a terminal and has read what was typed there. */
const ECHO = 'test -t 0 && test -t 1 && read word && echo "heard $word"';
const LIMIT_MS = 10_000;

/** Opens a PTY as a turn does. node-pty can install and load, and still fail to start anything. */
export async function examineTerminal(): Promise<Observation> {
  try {
    const output = await converse('hello\r');
    if (!output.includes('heard hello')) throw new Error(output.trim() || 'a shell in it did not answer');
    return ok('pty', 'opened a terminal, typed into it and read the answer');
  } catch (error) {
    const cause = plainLine(errorMessage(error), 200);
    const advice =
      'Install Enbanc again with this Node; on macOS, node-pty’s spawn-helper must be executable.';
    return problem('machine', 'pty', `no terminal can be opened (${cause}). ${advice}`);
  }
}

async function converse(keys: string): Promise<string> {
  // Loaded late, so that a missing native module is a line of the report and not the end of it.
  const { spawnInPty } = await import('../../../runners/pty/spawn.ts');
  const chunks: Buffer[] = [];
  const shell = spawnInPty({
    program: '/bin/sh',
    args: ['-c', ECHO],
    stdin: null,
    cwd: '/',
    env: {},
    size: { cols: 80, rows: 24 },
    onOutput: (chunk) => chunks.push(chunk),
  });
  const deadline = setTimeout(() => process.kill(shell.pid, 'SIGKILL'), LIMIT_MS);
  shell.write(keys);
  await shell.exited;
  clearTimeout(deadline);
  return Buffer.concat(chunks).toString();
}
