import type { Command } from 'commander';
import { lazy } from '../../lazy.ts';

export function addProtocolCommands(protocol: Command): void {
  protocol
    .command('new <name>')
    .description('write .enbanc/protocols/NAME.ts, a short working protocol to start from')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./new.ts')).create));
  protocol
    .command('types')
    .description('write the types of the API for your editor, after a clone or an upgrade')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./types.ts')).types));
  protocol
    .command('list')
    .description('list the protocols that can be run here')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./list.ts')).list));
  protocol
    .command('verb')
    .usage('<protocol> <verb>')
    .description('run a command that a protocol of your own declares');
}
