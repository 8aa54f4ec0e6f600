import { isatty } from 'node:tty';
import { defineVerb, prose, UsageError, userInput, z } from 'enbanc';
import { gateLine } from './gate-lines.ts';

export const gateVerb = defineVerb({
  summary: 'try a rubric on verdicts given as JSON Lines',
  arguments: '[file]',
  flags: z.object({
    json: z.boolean().optional().describe('has no effect, since the output is always JSON Lines'),
  }),
  run({ args: [file = '-'], printJson }) {
    const name = file === '-' ? 'stdin' : file;
    // All lines are decided before any is printed, so that a bad one leaves no half answer.
    const answers = readInput(file)
      .split('\n')
      .flatMap((line, index) => (line.trim() === '' ? [] : gateLine(line, `${name}:${index + 1}`)));
    for (const answer of answers) printJson(answer);
    return 0;
  },
});

function readInput(file: string): string {
  if (file === '-' && isatty(0)) {
    throw new UsageError('There is no input. Name a JSON Lines file, or pipe one in.');
  }
  try {
    return userInput.readTextFile(file === '-' ? 0 : file);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`${file} cannot be read (${prose.errorMessage(error)}). Check the path.`);
  }
}
