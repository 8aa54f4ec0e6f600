import type { Command } from 'commander';

export function addTrident(program: Command): void {
  const trident = program.command('trident').description('design review, then three strikes for the code');
  const designing = (verb: string, description: string): Command =>
    withRunFlags(trident.command(`${verb} [request]`).description(description)).option(
      '--task-file <file>',
      'read the request from a file; - is standard input',
    );

  designing('new', 'design a change until its reviewers agree, and write no code').action(
    lazy(async () => (await import('./start.ts')).design('new')),
  );
  withRunFlags(trident.command('apply [slug]').description('implement a design that is ready')).action(
    lazy(async () => (await import('./start.ts')).apply),
  );
  designing('auto', 'new and then apply, with no stop between them').action(
    lazy(async () => (await import('./start.ts')).design('auto')),
  );
  trident
    .command('status')
    .description('the tasks in .trident/')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./status.ts')).status));
  trident
    .command('archive [slug]')
    .description('put a finished task away')
    .option('--skill', 'turn what was learned into a skill, without asking')
    .option('--no-skill', 'make no skill, and do not ask')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./archive.ts')).archive));
}
