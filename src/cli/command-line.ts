import { Argument, Command, Help, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addCommandGateVerbs } from './commands/command-gate/verbs.ts';
import { addProtocolCommands } from './commands/protocol/verbs.ts';
import { EXAMPLES, withExamples } from './examples.ts';
import {
  BREAK_HELP,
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

const RUN_HELP = 'a run’s id, or the start of one (default: this project’s latest run)';
const CLOSING_HELP = `
To see Enbanc at work with no account, run: enbanc demo
To see the flags of a command, run: enbanc COMMAND --help`;
const COMPLETION_HELP = `
Add the line for your shell to its start-up file:
  source <(enbanc completion bash)   # ~/.bashrc; needs bash-completion
  source <(enbanc completion zsh)    # ~/.zshrc, after compinit
  enbanc completion fish | source    # ~/.config/fish/config.fish`;

/** The commands that these arguments may need. Protocols are loaded only for a command that has to do with them. */
export async function commandLine(args: string[]): Promise<Command> {
  const program = new Command('enbanc')
    .description(
      'Enbanc supervises coding agents that check each other. With no command, it opens this project’s home screen.',
    )
    .version(manifest.version, undefined, 'print the version')
    .helpOption(undefined, 'print this help')
    .configureHelp({ subcommandTerm, visibleCommands })
    .addHelpText('after', CLOSING_HELP)
    .showSuggestionAfterError()
    .exitOverride();
  addStarts(program.commandsGroup('Start here:'));
  addFollowUps(program.commandsGroup('After a run:'));
  addInspection(program.commandsGroup('Looking at runs:'));
  addControls(program.commandsGroup('Controlling a run from another terminal:'));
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
  if (args[0] === 'complete') (await import('./commands/completion.ts')).addCompleteCommand(program);
  return program;
}

/** Commander would add `[options]` to each, which leaves too little of 80 columns for the descriptions. */
function subcommandTerm(command: Command): string {
  return new Help().subcommandTerm(command).replace(' [options]', '');
}

/** `help COMMAND` works, but in the list it would need a heading of its own. */
function visibleCommands(command: Command): Command[] {
  return new Help().visibleCommands(command).filter((child) => child.name() !== 'help');
}

/** Protocols add verbs, and flags to the commands that start a run. Only `--help` and an unknown flag ask for those. */
function mayNeedProtocols(command: Command, args: string[]): boolean {
  if (!['run', 'review', 'queue', 'demo'].includes(command.name())) return command.name() === 'protocol';
  const known = command.options.flatMap(({ long, short }) => [long, short]);
  return args.some((argument) => argument.startsWith('-') && !known.includes(argument));
}

function addStarts(program: Command): void {
  const start = (usage: string, description: string): Command =>
    withExamples(program.command(usage).description(description));

  start('demo [protocol]', 'watch scripted agents on a sample repository').action(
    lazy(async () => (await import('./commands/demo.ts')).demo),
  );
  start('review [task]', 'have agents judge a change that exists already')
    .option('--task-file <file>', 'read what the change is meant to do from a file; - is standard input')
    .option('--base <ref>', 'review all changes since this branch or commit (default: the default branch)')
    .addOption(new Option('--staged', 'review only what is staged').conflicts(['commit', 'pr', 'worktree']))
    .option('--commit <rev>', 'review one commit')
    .addOption(
      new Option('--pr <number>', 'review a pull request').argParser(count).conflicts(['commit', 'base']),
    )
    .option('--fix', 'have an agent fix the open findings')
    .addOption(
      new Option('--post', 'with --pr: post the findings on the pull request').conflicts(['detach', 'fix']),
    )
    .action(lazy(async () => (await import('./commands/review.ts')).review));
  start('run [task]', 'have one agent do a task, and others judge it')
    .option('--task-file <file>', 'read the task from a file; - is standard input')
    .action(lazy(async () => (await import('./commands/run.ts')).run));
  start('queue [file]', 'run each open task of a Markdown checklist, on a new branch')
    .option('--issues <label>', 'take the tasks from the open GitHub issues with this label')
    .option('--list', 'show the tasks as Enbanc reads them, and start nothing')
    .option('--only <id>', 'run only this task; may be repeated', repeated)
    .option(
      '--merge <branch>',
      'merge the tasks that another queue has passed on this branch; may be repeated',
      repeated,
    )
    .action(lazy(async () => (await import('./commands/queue.ts')).queue));
  // The shared flags come last, so that each command's help begins with its own.
  for (const command of program.commands.filter((each) => each.name() in EXAMPLES)) withRunFlags(command);
}

function addFollowUps(program: Command): void {
  onRun(program, 'commit', 'commit the change that a run has passed')
    .option('-m, --message <text>', 'use this message in place of the one that Enbanc proposes')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/land.ts')).commit));
  onRun(program, 'pr', 'push a run’s commit, and open or update a pull request')
    .option('--draft', 'open the pull request as a draft')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/land.ts')).pullRequest));
  withResumeFlags(program.command('amend <text>').description('give a finished run more to do'))
    .option('--run <run>', RUN_HELP)
    .addOption(new Option('-y, --yes').hideHelp())
    .action(lazy(async () => (await import('./commands/resume.ts')).amend));
  withResumeFlags(onRun(program, 'resume', 'continue a run from its last finished step'))
    .option('--reload', 'load the protocol’s code again, with your edits')
    .action(lazy(async () => (await import('./commands/resume.ts')).resume));
  program
    .command('restore')
    .description('get files back from a snapshot; the current files are saved first')
    .argument('<snapshot>', 'a snapshot’s id, "base", or the number of an iteration')
    .argument('<path...>', 'the files or folders to restore')
    .option('--run <run>', RUN_HELP)
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/restore.ts')).restore));
}

function addInspection(program: Command): void {
  program
    .command('list')
    .description('list this project’s runs')
    .option('--all', 'list the runs of every project')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/list.ts')).list));
  onRun(program, 'status', 'print a run’s state, and what to do next')
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/status.ts')).status));
  onRun(program, 'attach', 'open a run’s cockpit in this terminal').action(
    lazy(async () => (await import('./commands/attach.ts')).attach),
  );
  onRun(program, 'logs', 'print what has happened in a run')
    .option('--role <role>', 'print what this role’s pane showed')
    .option('-f, --follow', 'keep printing while the run is live')
    .option('--json', 'print the events as JSON Lines')
    .action(lazy(async () => (await import('./commands/logs.ts')).logs));
  onRun(program, 'report', 'print a report of a run, for you or for CI')
    .addOption(
      oneOf(
        ['markdown', 'brief', 'sarif', 'github'],
        new Option('--format <format>', 'the kind of report').default('markdown'),
      ),
    )
    .option('--post', 'post a finished review on its pull request')
    .option('--pr <number>', 'with --post: refuse unless the review is of this pull request', count)
    .option('--json', 'print JSON')
    .action(lazy(async () => (await import('./commands/report.ts')).report));
  onRun(program, 'replay', 'watch a recording of a run')
    .option('--speed <factor>', 'play at this speed, such as 4 or 0.5', factor)
    .option('--paused', 'start paused')
    .action(lazy(async () => (await import('./commands/replay.ts')).replay));
}

function addControls(program: Command): void {
  const control = (usage: string, description: string): Command => {
    const name = usage.split(' ')[0] as keyof typeof import('./commands/controls.ts').controls;
    return program
      .command(usage)
      .description(description)
      .option(
        '--run <run>',
        'a run’s id, or the start of one (default: this project’s live run, or else its latest)',
      )
      .option('--json', 'print JSON')
      .action(lazy(async () => (await import('./commands/controls.ts')).controls[name]));
  };
  control('pause [run]', 'let running turns finish, and start nothing new');
  control('freeze [run]', 'suspend the agents and their timers at once');
  control('continue [run]', 'continue after a pause, a freeze or a break');
  control('step [run]', 'run the next turn, jury or gate, and then pause');
  control('stop [run]', 'end the run, and leave the files as they are');
  control('break', 'choose when the run waits for you at a gate').addArgument(
    oneOf(BREAK_MODES, new Argument('<when>', BREAK_HELP)),
  );
  control('override', 'pass or fail the gate that is waiting')
    .addArgument(oneOf(['pass', 'fail'], new Argument('<result>', 'your decision')))
    .requiredOption('--reason <text>', 'your reason, which is kept in the run’s journal')
    .addOption(
      new Option('--iteration <n>', 'refuse unless the waiting gate is this iteration’s').argParser(count),
    );
  control('escalate', 'decide a gate yourself, add a judge, or give a role to another agent')
    .addArgument(oneOf(['decide', 'second-opinion', 'reassign'], new Argument('<how>', 'what to do')))
    .option('--role <role>', 'the role to reassign, or the judge whose method the second opinion follows')
    .option('--agent <agent>', 'the agent to use, as [ROLE=]AGENT[:MODEL]');
  control('note <text>', 'add an instruction to the task, or for one role')
    .option('--role <role>', 'give the note only to this role, in its next turn')
    .option('--task <id>', 'in a queue: give the note only to this task');
  control('comment <file:line> <text>', 'add a blocking finding of your own').option(
    '--task <id>',
    'in a queue: the task that the finding is about',
  );
  control('pick <candidate>', 'in best-of: choose which author’s work to keep');
  control('retry <role>', 'end a role’s turn and start it again');
  control('waive <id>', 'stop a finding from blocking the run')
    .requiredOption('--reason <text>', 'your reason, which the judges will read')
    .option('--false', 'record that the finding is wrong, and not merely tolerated');
  control('rewind', 'restore the files of an earlier iteration, and wait at its gate')
    .argument('<iteration>', 'the number of the iteration', count)
    .option('--force', 'rewind even if HEAD has moved since the run');
  control('answer <choice>', 'answer a question that the run has asked')
    .option('--text <text>', 'the guidance, agent or amount that the choice needs')
    .option('--question <id>', 'the question to answer, if several are waiting');
}

function addMeasures(program: Command): void {
  program
    .command('stats')
    .description('show what each judge has found and cost')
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
  reporting('init', 'write a short enbanc.toml for this project')
    .option('--force', 'replace an existing file; an old enbanc.toml is kept as a backup')
    .option('--skill', 'write no config, but a skill that lets your coding agent ask for a review')
    .option('--dir <folder>', 'with --skill: the folder to write the skill in (default: .agents/skills)')
    .action(lazy(async () => (await import('./commands/init.ts')).init));
  reporting('models [role=agent:model...]', 'show or choose each role’s agent and model')
    .option('--protocol <protocol>', 'show and change only this protocol’s roles')
    .action(lazy(async () => (await import('./commands/models.ts')).models));
  reporting('clean', 'remove what finished runs left behind, but never unmerged work')
    .option('--run <run>', 'clean only this run')
    .option('--all', 'clean the runs of every project')
    .option('--dry-run', 'list what would be removed, and remove nothing')
    .option('-y, --yes', 'remove without asking')
    .action(lazy(async () => (await import('./commands/clean.ts')).clean));
  program
    .command('completion')
    .description('print a script for Tab completion in your shell')
    .addArgument(oneOf(['bash', 'zsh', 'fish'], new Argument('<shell>', 'your shell')))
    .addHelpText('after', COMPLETION_HELP)
    .action(lazy(async () => (await import('./commands/completion.ts')).completion));
}

function addProtocolTools(program: Command): void {
  addProtocolCommands(program.command('protocol').description('write and list protocols of your own'));
  addCommandGateVerbs(
    program
      .command('command')
      .description('use the command gate, which allows or denies agents’ shell commands'),
  );
}

function onRun(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument('[run]', RUN_HELP)
    .option('--run <run>', 'name the run with a flag instead');
}
