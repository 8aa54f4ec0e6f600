import { execa } from 'execa';
import { plainLine, plainLines } from '../../../runners/output/plain-text.ts';

export type VersionAnswer =
  | { kind: 'answered'; version: string }
  | { kind: 'failed'; cause: string }
  | { kind: 'silent'; seconds: number };

/** Some agents take a few seconds to start, and all are asked at once. */
const LIMIT_SECONDS = 10;
const MOST_OUTPUT = 1_000_000;
const VERSION = /\d+(\.\d+)+(-[\w.]+)?/;

/** Runs `program --version`. Nothing that it starts outlives the question. */
export async function askVersion(program: string): Promise<VersionAnswer> {
  // In a group of its own, a wrapper script can be ended together with its children.
  const child = execa(program, ['--version'], {
    stdin: 'ignore',
    detached: true,
    reject: false,
    maxBuffer: MOST_OUTPUT,
    timeout: LIMIT_SECONDS * 1000,
    killSignal: 'SIGKILL',
  });
  child.once('exit', () => endGroup(child.pid));
  const { timedOut, failed, stdout = '', stderr = '', shortMessage = '' } = await child;

  if (timedOut) return { kind: 'silent', seconds: LIMIT_SECONDS };
  if (failed) return { kind: 'failed', cause: causeIn(plainLines(stderr)) ?? plainLine(shortMessage, 200) };
  const said = plainLines(`${stdout}\n${stderr}`).join(' ');
  return { kind: 'answered', version: VERSION.exec(said)?.[0] ?? (plainLine(said, 40) || 'version unknown') };
}

/** A crash prints its source and its stack around the one line that matters. */
function causeIn(lines: string[]): string | undefined {
  const cause = lines.find((line) => /^\w*error\b/i.test(line)) ?? lines[0];
  return cause && plainLine(cause, 200);
}

function endGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // It left nothing behind.
  }
}
