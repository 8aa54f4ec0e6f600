import { CommanderError } from 'commander';
import { failureMessage } from '../base/disk-errors.ts';
import { UsageError } from '../base/errors.ts';
import { startSpareHost } from '../host/spare-host.ts';
import { plain } from '../reports/plain.ts';
import { commandLine } from './command-line.ts';

const EXIT_USAGE = 2;
const EXIT_FAILURE = 4;

// A reader that has gone, such as `head`, must not take a run down with it.
process.stdout.on('error', () => {});
process.stderr.on('error', () => {});
// A write past the limit on a file's size must fail as an error. Without a listener, execa's clean-up dies of the signal.
process.on('SIGXFSZ', () => {});
// Node's own exit code for a crash is 1, which would read as a rejected run.
process.on('uncaughtException', (error) => {
  console.error(error);
  process.exit(EXIT_FAILURE);
});

main().then(() => process.stdout.write('', () => process.stderr.write('', () => process.exit())));

async function main(): Promise<void> {
  try {
    const args = process.argv.length > 2 ? withTextAsOperands(process.argv.slice(2)) : ['home'];
    if (mayOpenCockpit(args)) startSpareHost();
    await (await commandLine(args)).parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = report(error);
  }
}

/** A guess, made before the arguments are read. A wrong one costs only time. */
function mayOpenCockpit([command = '', ...rest]: string[]): boolean {
  const isUnwatched = rest.some((flag) => /^(--(headless|detach|json|wait|dry-run|help)|-h)$/.test(flag));
  return ['run', 'review', 'demo'].includes(command) && !isUnwatched && Boolean(process.stdout.isTTY);
}

/**
 * No flag has a space in its name, so such an argument is text, such as a task that begins with a list item.
 * A space before it, which is trimmed later, keeps it from being read as a flag. `exec` passes its arguments on.
 */
function withTextAsOperands(args: string[]): string[] {
  if (args[1] === 'exec') return args;
  return args.map((argument) => (/^-[^=\s]*\s/.test(argument) ? ` ${argument}` : argument));
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_USAGE;
  process.stderr.write(`enbanc: ${plain(failureMessage(error))}\n`);
  return error instanceof UsageError ? EXIT_USAGE : EXIT_FAILURE;
}
