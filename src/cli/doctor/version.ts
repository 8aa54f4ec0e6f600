import { askProgram } from '../../../runners/agents/ask-program.ts';
import { plainLine, plainLines } from '../../../runners/output/plain-text.ts';

export type VersionAnswer =
  | { kind: 'answered'; version: string }
  | { kind: 'failed'; cause: string }
  | { kind: 'silent'; seconds: number };

/** Some agents take a few seconds to start, and all are asked at once. */
const LIMIT_SECONDS = 10;
const VERSION = /\d+(\.\d+)+(-[\w.]+)?/;

/** Runs `program --version`. */
export async function askVersion(program: string): Promise<VersionAnswer> {
  const place = { cwd: process.cwd(), env: process.env };
  const { timedOut, exitCode, stdout, stderr, shortMessage } = await askProgram(
    program,
    ['--version'],
    place,
    LIMIT_SECONDS,
  );
  if (timedOut) return { kind: 'silent', seconds: LIMIT_SECONDS };
  if (exitCode !== 0)
    return { kind: 'failed', cause: causeIn(plainLines(stderr)) ?? plainLine(shortMessage, 200) };
  const said = plainLines(`${stdout}\n${stderr}`).join(' ');
  return { kind: 'answered', version: VERSION.exec(said)?.[0] ?? (plainLine(said, 40) || 'version unknown') };
}

/** A crash prints its source and its stack around the one line that matters. */
function causeIn(lines: string[]): string | undefined {
  const cause = lines.find((line) => /^\w*error\b/i.test(line)) ?? lines[0];
  return cause && plainLine(cause, 200);
}
