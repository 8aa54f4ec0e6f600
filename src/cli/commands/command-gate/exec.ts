import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { errorMessage } from '../../../base/errors.ts';
import { refusalText } from '../../../host/command-gate/refusal.ts';
import { askGate } from '../../../host/command-gate/remote.ts';
import { plain } from '../../../reports/plain.ts';
import { type CallerFlags, caller, requireCallersRun } from './caller.ts';

const EXIT_DENIED = 1;
/** As in a shell. */
const EXIT_NOT_FOUND = 127;
const EXIT_NOT_EXECUTABLE = 126;
const EXIT_SIGNALLED = 128;

export async function exec(argv: string[], flags: CallerFlags & { check?: boolean }): Promise<number> {
  if (flags.check) return (await import('./check.ts')).check(argv, flags);
  // The agent's hook has judged this very command, and its sandbox may not let it ask again.
  if (process.env.ENBANC_HOOKED) return run(argv);

  const verdict = await askGate(
    requireCallersRun(flags),
    { argv, cwd: process.cwd(), ...caller(flags) },
    (id) =>
      console.error(`Waiting for the operator, who answers with: enbanc command answer ${id} allow|deny`),
  );
  if (verdict.verdict === 'allow') return run(argv);
  console.error(plain(refusalText(verdict)));
  return EXIT_DENIED;
}

async function run([program = '', ...args]: string[]): Promise<number> {
  try {
    const child = spawn(program, args, { stdio: 'inherit' });
    for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
    // The terminal sends this one to the command as well, which decides what it means.
    process.on('SIGINT', () => {});
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? EXIT_SIGNALLED + constants.signals[signal];
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    console.error(
      plain(
        `enbanc: "${program}" ${isMissing ? 'was not found' : `cannot be started (${errorMessage(error)})`}.`,
      ),
    );
    return isMissing ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE;
  }
}
