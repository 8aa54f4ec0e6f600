import { Argument, type Command } from 'commander';
import { lazy } from '../../lazy.ts';

export function addCommandGateVerbs(group: Command): void {
  const verb = (usage: string, description: string): Command =>
    group.command(usage).description(description).option('--run <run>', 'a run’s id, or the start of one');

  verb('exec <command...>', 'run a command if the gate allows it; put -- before the command')
    .option('--session <id>', 'the session id of an external client')
    .option('--check', 'only say what the gate would do: exit 0 allowed, 1 denied, 3 would-escalate')
    .option('--json', 'with --check: print JSON')
    .action(lazy(async () => (await import('./exec.ts')).exec));
  verb('cancel [id]', 'withdraw one or all of your commands that are waiting for approval')
    .option('--session <id>', 'the session id of an external client')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./escalations.ts')).cancel));
  verb('answer <id>', 'allow a waiting command once, or deny it')
    .addArgument(new Argument('<answer>', 'allow or deny').argParser((text) => text.trim().toLowerCase()))
    .option('--reason <text>', 'tell the agent why the command is denied')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./escalations.ts')).answer));
}
