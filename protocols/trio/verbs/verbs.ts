import type { Command } from 'commander';

export function addTrio(program: Command): void {
  const trio = program.command('trio').description('the mailbox of a plan, build, evaluate loop');
  const verb = (usage: string, description: string): Command =>
    trio.command(usage).description(description).option('--mailbox <dir>', 'the mailbox (default: loop)');

  verb('init [goal]', 'make a mailbox, and start nothing')
    .option('--task-file <file>', 'read the goal from a file; - is standard input')
    .option('--max-iterations <n>', 'the cap on iterations', count)
    .option('--open-loop', 'add QUEUE.md, so that lead and evaluator work at once')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./init.ts')).init));
  verb('status [dir]', 'read a mailbox, however partial')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./status.ts')).status));
  verb('check [dir]', 'the commit gate: exit 1 if a slice lacks its commit, 2 if the plan cannot be read')
    .option('--slice <id>', 'check one slice')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./check.ts')).check));
  verb('drift [dir]', 'what slices touched, against what they declared')
    .option('--root <dir>', 'look for mailboxes in this folder')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./drift.ts')).drift));
  verb('watch [dir]', 'follow a mailbox live, whichever tool drives it')
    .option('--json', 'print a line of JSON at each change')
    .action(lazy(async () => (await import('./watch.ts')).watch));
}
