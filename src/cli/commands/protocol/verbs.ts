import type { Command } from 'commander';
import { lazy } from '../../lazy.ts';

export function addProtocolCommands(protocol: Command): void {
  protocol
    .command('list')
    .description('the protocols that can be run here')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./list.ts')).list));
  protocol
    .command('verb')
    .usage('<protocol> <verb>')
    .description('run a command that a protocol of your own declares');
}
