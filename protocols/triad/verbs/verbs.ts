import type { Command } from 'commander';

export function addTriad(program: Command): void {
  const triad = program.command('triad').description('Triad’s own tools, and the command gate');
  const verb = (usage: string, description: string): Command =>
    triad
      .command(usage)
      .description(description)
      .option('--run <run>', 'a run’s id, or the start of one')
      .option('--json', 'print JSON');

  addGateVerbs(triad);
  verb('note [message...]', 'leave a note that wakes nobody; with no message, read the last one')
    .option('--session <id>', 'an external client’s session')
    .action(lazy(async () => (await import('./note.ts')).note));
  verb(
    'gate [message...]',
    'open the human gate: begin the next cycle, with a message for the worker',
  ).action(lazy(async () => (await import('./operator.ts')).gate));
  verb('rollback', 'put the files back to the review snapshot, and start the turn again').action(
    lazy(async () => (await import('./operator.ts')).action('rollback')),
  );
  verb('reset', 'start again from the first cycle; files and commits stay').action(
    lazy(async () => (await import('./operator.ts')).action('reset')),
  );
}
