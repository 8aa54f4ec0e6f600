import { isatty } from 'node:tty';
import { gateLine } from '../../../protocols/tribunal/gate-lines.ts';
import { errorMessage, UsageError } from '../../base/errors.ts';
import { readTextFile } from '../../base/text-file.ts';
import { jsonLine } from '../../reports/plain.ts';

export function tribunalGate(file = '-'): number {
  const name = file === '-' ? 'stdin' : file;
  // All lines are decided before any is printed, so that a bad one leaves no half answer.
  const answers = readInput(file)
    .split('\n')
    .flatMap((line, index) => (line.trim() === '' ? [] : gateLine(line, `${name}:${index + 1}`)));
  for (const answer of answers) console.log(jsonLine(answer));
  return 0;
}

function readInput(file: string): string {
  if (file === '-' && isatty(0)) {
    throw new UsageError('There is no input. Name a JSON Lines file, or pipe one in.');
  }
  try {
    return readTextFile(file === '-' ? 0 : file);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`${file} cannot be read (${errorMessage(error)}). Check the path.`);
  }
}
