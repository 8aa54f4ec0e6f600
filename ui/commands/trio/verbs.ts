import type { Command } from 'commander';

export function addTrio(program: Command): void {
  program.command('trio').description('Trio’s mailbox tools');
}
