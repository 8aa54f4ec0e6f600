import { Argument, Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addCommandGateVerbs } from './commands/command-gate/verbs.ts';
import { addProtocolCommands } from './commands/protocol/verbs.ts';
import {
  BREAK_MODES,
  count,
  factor,
  oneOf,
  repeated,
  withCalibrateFlags,
  withResumeFlags,
  withRunFlags,
} from './flags.ts';
import { lazy } from './lazy.ts';

const RUN_HELP = 'an id or a unique prefix (default: this project’s latest run)';

/** The commands that these arguments may need. Protocols are loaded only for a command that has to do with them. */
export async function commandLine(args: string[]): Promise<Command> {
  const program = new Command('enbanc')
    .description(
      'Supervises coding agents that check each other. With no command, opens this project’s home.',
    )
    .version(manifest.version)
    .showSuggestionAfterError()
    .exitOverride();
  addRuns(program.commandsGroup('Runs:'));
  addControls(program.commandsGroup('Controls, from another terminal:'));
  addMeasures(program.commandsGroup('Choosing judges:'));
  addSetup(program.commandsGroup('Setting up and tidying:'));
  addProtocolTools(program.commandsGroup('Protocols:'));

  program
    .command('home', { hidden: true })
    .action(lazy(async () => (await import('./commands/home.ts')).home));
  program
    .command('host', { hidden: true })
    .option('--expect-terminal')
    .action(lazy(async () => (await import('./commands/host.ts')).host));

  const own = program.commands.find((command) => command.name() === args[0]);
  if (args[0] !== '--version' && (!own || mayNeedProtocols(own, args))) {
    await (await import('./protocols/extend.ts')).extendCommandLine(program, args);
  }
  return program;
}

/** Protocols add verbs, and flags to the commands that start a run. Only `--help` and an unknown flag ask for those. */
function mayNeedProtocols(command: Command, args: string[]): boolean {
  if (!['run', 'review', 'queue', 'demo'].includes(command.name())) return command.name() === 'protocol';
  const known = command.options.flatMap(({ long, short }) => [long, short]);
  return args.some((argument) => argument.startsWith('-') && !known.includes(argument));
}

function addRuns(program: Command): void {
  withRunFlags(program.command('run [task]').description('start a run in this repository'))
    .option('--task-file <file>', 'read the task from a file; - is standard input')
    .action(lazy(async () => (await import('./commands/run.ts')).run));
  withRunFlags(
    program
      .command('review [task]')
      .description('judge a change that exists; by default, all that differs from the default branch'),
  )
    .option('--task-file <file>', 'read what the change is meant to do from a file; - is standard input')
    .option('--base <ref>', 'compare with the merge base with this branch or commit')
    .addOption(new Option('--staged', 'only what is staged').conflicts(['commit', 'pr', 'worktree']))
    .option('--commit <rev>', 'one commit')
    .addOption(new Option('--pr <number>', 'a pull request').argParser(count).conflicts(['commit', 'base']))
    .option('--fix', 'hand the open findings to an author')
    .addOption(
      new Option('--post', 'with --pr: leave the findings there as a review').conflicts(['detach', 'fix']),
    )
    .action(lazy(async () => (await import('./commands/review.ts')).review));
  withRunFlags(
    program
      .command('queue [file]')
      .description('run each open task of a Markdown checklist, on a new branch'),
  )
    .option('--issues <label>', 'in place of a file: the open GitHub issues with this label')
    .option('--list', 'show the tasks as they were read, and start nothing')
    .option('--only <id>', 'run just this task; may be repeated', repeated)
    .option(
      '--merge <branch>',
      'merge the tasks that another queue has passed there; may be repeated',
      repeated,
    )
    .action(lazy(async () => (await import('./commands/queue.ts')).queue));
  withResumeFlags(program.command('amend <text>').description('go on from a finished run, with more to do'))
    .option('--run <run>', RUN_HELP)
    .addOption(new Option('-y, --yes').hideHelp())
    .action(lazy(async () => (await import('./commands/resume.ts')).amend));
  onRun(program, 'commit', 'commit the change of a run that has passed, and nothing else')
    .option('-m, --message <text>', 'in place of the message that Enbanc proposes')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/land.ts')).commit));
  onRun(program, 'pr', 'push that commit, and open or update a pull request')
    .option('--draft', 'open it as a draft')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/land.ts')).pullRequest));
  withRunFlags(
    program.command('demo [protocol]').description('a run on a sample repository, with scripted agents'),
  ).action(lazy(async () => (await import('./commands/demo.ts')).demo));
  onRun(program, 'attach', 'show a run in this terminal').action(
    lazy(async () => (await import('./commands/attach.ts')).attach),
  );
  withResumeFlags(onRun(program, 'resume', 'go on with a run from its last finished step'))
    .option('--reload', 'take up what you have changed in the code of its protocol')
    .action(lazy(async () => (await import('./commands/resume.ts')).resume));
  onRun(program, 'status', 'where a run stands')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/status.ts')).status));
  onRun(program, 'report', 'a receipt of a run, or a report for a pull request or for CI')
    .addOption(
      oneOf(
        ['markdown', 'brief', 'sarif', 'github'],
        new Option('--format <format>', 'the kind of report').default('markdown'),
      ),
    )
    .option('--post', 'leave a finished review on its pull request')
    .option('--pr <number>', 'with --post: refuse unless the review is of this pull request', count)
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/report.ts')).report));
  onRun(program, 'replay', 'watch a run again: its panes, scores and your actions')
    .option('--speed <factor>', 'such as 4, or 0.5', factor)
    .option('--paused', 'start paused')
    .action(lazy(async () => (await import('./commands/replay.ts')).replay));
  onRun(program, 'logs', 'what has happened in a run')
    .option('--role <role>', 'print what this role’s pane showed')
    .option('-f, --follow', 'keep printing while the run has a host')
    .option('--json', 'print the events as JSON Lines')
    .action(lazy(async () => (await import('./commands/logs.ts')).logs));
  program
    .command('restore')
    .description('get files back from a snapshot, and keep what they replace')
    .argument('<snapshot>', 'its id, "base", or the number of an iteration')
    .argument('<path...>', 'files or folders')
    .option('--run <run>', RUN_HELP)
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/restore.ts')).restore));
  program
    .command('list')
    .description('this project’s runs')
    .option('--all', 'the runs of every project')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/list.ts')).list));
}

function addControls(program: Command): void {
  const control = (usage: string, description: string): Command => {
    const name = usage.split(' ')[0] as keyof typeof import('./commands/controls.ts').controls;
    return program
      .command(usage)
      .description(description)
      .option(
        '--run <run>',
        'an id or a unique prefix (default: this project’s live run, or else its latest)',
      )
      .option('--json', 'print JSON')
      .action(lazy(async () => (await import('./commands/controls.ts')).controls[name]));
  };
  control('pause [run]', 'let running turns finish, and start nothing new');
  control('freeze [run]', 'stop the agents and their clocks now');
  control('continue [run]', 'go on after a pause, a freeze or a break');
  control('step [run]', 'release one turn, jury or gate, then pause again');
  control('stop [run]', 'end the run; the files stay as they are');
  control('break', 'choose when gates wait for you').addArgument(oneOf(BREAK_MODES, new Argument('<when>')));
  control('override', 'pass or fail the waiting gate')
    .addArgument(oneOf(['pass', 'fail'], new Argument('<result>')))
    .requiredOption('--reason <text>', 'why; it goes on the record')
    .addOption(new Option('--iteration <n>', 'refuse unless this is the gate that waits').argParser(count));
  control('escalate', 'decide yourself, get a second opinion, or reassign a role')
    .addArgument(oneOf(['decide', 'second-opinion', 'reassign'], new Argument('<how>')))
    .option('--role <role>', 'the role to reassign, or the judge whose method the second opinion follows')
    .option('--agent <agent>', '[ROLE=]AGENT[:MODEL]');
  control('note <text>', 'add to the task, or guide one role')
    .option('--role <role>', 'for this role’s next brief alone')
    .option('--task <id>', 'in a queue: for this task alone');
  control('comment <file:line> <text>', 'add a blocking finding of your own').option(
    '--task <id>',
    'in a queue: the task whose work is meant',
  );
  control('pick <candidate>', 'go on with another of the authors’ tries');
  control('retry <role>', 'end a role’s turn and start it again');
  control('waive <id>', 'stop a finding from blocking')
    .requiredOption('--reason <text>', 'why; the judges are told')
    .option('--false', 'the finding is untrue, as opposed to tolerated');
  control('rewind', 'restore an earlier candidate, and wait at its gate')
    .argument('<iteration>', '', count)
    .option('--force', 'also when HEAD has moved since the run');
  control('answer <choice>', 'answer a question')
    .option('--text <text>', 'what the choice needs: guidance, an agent, an amount')
    .option('--question <id>', 'needed when several questions wait');
}

function addMeasures(program: Command): void {
  program
    .command('stats')
    .description('what each judge has found and cost in this project’s runs')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/stats.ts')).stats));
  withCalibrateFlags(
    program.command('calibrate').description('test the judges on bugs from this project’s history'),
  ).action(lazy(async () => (await import('./commands/calibrate.ts')).calibrate));
}

function addSetup(program: Command): void {
  const reporting = (usage: string, description: string): Command =>
    program.command(usage).description(description).option('--json', 'print JSON');
  reporting('doctor', 'check this machine and project, and say what to fix').action(
    lazy(async () => (await import('./commands/doctor.ts')).doctor),
  );
  reporting('init', 'write a short enbanc.toml from what is found here')
    .option('--force', 'replace one that exists, and keep an old enbanc.toml beside the new one')
    .option('--skill', 'instead, write a skill with which a coding agent asks for a review of its work')
    .option('--dir <folder>', 'with --skill: the folder of skills (default: .agents/skills)')
    .action(lazy(async () => (await import('./commands/init.ts')).init));
  reporting('models [role=agent:model...]', 'show and choose who plays each role')
    .option('--protocol <name>', 'show this protocol’s roles, and change only its own tables')
    .action(lazy(async () => (await import('./commands/models.ts')).models));
  reporting('clean', 'remove what finished runs left behind, but never unmerged work')
    .option('--run <run>', 'only this run')
    .option('--all', 'the runs of every project')
    .option('--dry-run', 'only list')
    .option('-y, --yes', 'do not ask')
    .action(lazy(async () => (await import('./commands/clean.ts')).clean));
}

function addProtocolTools(program: Command): void {
  addProtocolCommands(program.command('protocol').description('write and list protocols of your own'));
  addCommandGateVerbs(
    program.command('command').description('the command gate, which judges agents’ shell commands'),
  );
}

function onRun(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument('[run]', RUN_HELP)
    .option('--run <run>', 'the same');
}
