import { type Argument, Command, InvalidArgumentError, Option } from 'commander';
import { parseCount, parseDuration, parseUsd } from '../base/quantities.ts';
import { normalizeName, spellingAmong } from '../base/spelling.ts';
import { suggestion } from '../base/suggestion.ts';
import type { Caps } from '../engine/plan.ts';
import type { BreakMode } from '../engine/vocabulary.ts';

export const BREAK_MODES: BreakMode[] = ['gate', 'dissent', 'never'];
export const BREAK_HELP = 'wait for you at every gate, only when the judges disagree, or never';

export interface ResumeFlags {
  /** `AGENT[:MODEL]` by role. */
  agent?: Record<string, string>;
  maxIterations?: number;
  budget?: number;
  timeLimit?: number;
  detach?: boolean;
  headless?: boolean;
  wait?: boolean;
  json?: boolean;
}

export interface RunFlags extends ResumeFlags {
  protocol?: string;
  check?: string[];
  /** False for `--no-checks`. */
  checks?: boolean;
  /** Those that a protocol declares, by their names without the dashes. */
  declared?: Record<string, unknown>;
  config?: string;
  worktree?: boolean;
  step?: boolean;
  pauseOn?: BreakMode;
  yes?: boolean;
  dryRun?: boolean;
  allowFullAccess?: boolean;
  /** False for `--no-sandbox`. */
  sandbox?: boolean;
}

export const count = reader(parseCount, 'a whole number from 1, such as 3');
export const factor = reader(parsePositive, 'a number above 0, such as 4');

/** Commander's `choices`, in any letter case. */
export function oneOf<Input extends Option | Argument>(words: string[], input: Input): Input {
  input.choices(words).argParser((text: string) => {
    const word = spellingAmong(words, text);
    if (word === undefined) throw new InvalidArgumentError(suggestion(text, words));
    return word;
  });
  return input;
}

export function withRunFlags(command: Command): Command {
  return withResumeFlags(
    command
      .option('--protocol <protocol>', 'choose how the agents check each other (default: tribunal)')
      .option('--check <command>', 'require this shell command to pass; may be repeated', addCheck)
      .addOption(new Option('--no-checks', 'run no check, so that only the judges decide').conflicts('check'))
      .option('--config <file>', 'read this file in place of enbanc.toml')
      .option('--worktree', 'give the run a branch and a folder of its own')
      .option('--step', 'start paused')
      .addOption(oneOf(BREAK_MODES, new Option('--pause-on <when>', BREAK_HELP)))
      .option('-y, --yes', 'skip the launch screen')
      .option('--dry-run', 'show what would run, and start nothing')
      .option('--no-sandbox', 'run roles and checks without Enbanc’s sandbox')
      .option('--allow-full-access', 'turn off the agents’ own sandboxes and permission prompts'),
  );
}

export function withResumeFlags(command: Command): Command {
  return command
    .option(
      '--agent <role=agent[:model]>',
      'choose the agent for a role; the role "default" means all of them; may be repeated',
      addAgent,
    )
    .option('--max-iterations <n>', 'allow at most this many iterations', count)
    .option(
      '--budget <usd>',
      'start no more turns once this many dollars are spent',
      reader(parseUsd, 'an amount, such as 20'),
    )
    .option(
      '--time-limit <duration>',
      'start no more turns after this much working time, such as 90m',
      reader(parseDuration, 'a duration, such as 90m'),
    )
    .addOption(new Option('--detach', 'run in the background').conflicts(['headless', 'wait']))
    .option('--headless', 'print progress as lines of text, with no cockpit')
    .option('--wait', 'run headless, and wait for your commands instead of exiting when the run needs you')
    .option('--json', 'run headless, and print events as JSON Lines');
}

/** Of the flags of `run`, those that choose the judges and limit them. */
export function withCalibrateFlags(command: Command): Command {
  const shared = /^--(agent|budget|time-limit|config|dry-run|no-sandbox|allow-full-access)$/;
  command
    .option('--cases <n>', 'test on this many bugs, and as many other commits', count, 10)
    .option('--fresh', 'run every review again, instead of reusing those of an earlier calibration');
  for (const option of withRunFlags(new Command()).options) {
    if (shared.test(option.long ?? '')) command.addOption(option);
  }
  return command
    .option('-y, --yes', 'start without asking')
    .option('--json', 'print JSON')
    .addOption(new Option('--headless').hideHelp());
}

export function capsFrom({ maxIterations, budget, timeLimit }: ResumeFlags): Partial<Caps> {
  return { maxIterations, budgetUsd: budget, totalMs: timeLimit };
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function parsePositive(text: string): number | null {
  return Number.isFinite(Number(text)) && Number(text) > 0 ? Number(text) : null;
}

function addCheck(line: string, earlier: string[] = []): string[] {
  // An unset variable in `--check "$TESTS"` would otherwise be a check that always passes.
  if (line.trim() === '') throw new InvalidArgumentError('Give a shell line, such as "npm test".');
  return [...earlier, line];
}

function addAgent(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, role, agent] = /^\s*([^=\s]+)\s*=\s*(\S.*)$/.exec(text) ?? [];
  if (!role || !agent) {
    throw new InvalidArgumentError('Write ROLE=AGENT[:MODEL], such as actor=claude:sonnet.');
  }
  return { ...earlier, [normalizeName(role)]: agent };
}

function reader(parse: (text: string) => number | null, expected: string): (text: string) => number {
  return (text) => {
    const value = parse(text);
    if (value === null) throw new InvalidArgumentError(`Give ${expected}.`);
    return value;
  };
}
