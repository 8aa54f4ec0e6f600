import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { type Project, repo, type Setup, UsageError, z } from 'enbanc';
import { admit } from './mailbox/admission.ts';
import { DEFAULT_MAILBOX, isFolder, MAILBOX_NAME, Mailbox, mailboxesIn } from './mailbox/folder.ts';
import { taskOf } from './mailbox/goal.ts';
import { lastRunIn } from './mailbox/last-run.ts';
import { quoted } from './mailbox/problem.ts';
import { DEFAULT_MAX_ITERATIONS, parseState, resumesIteration } from './mailbox/state.ts';

const MODES = ['lockstep', 'open-loop'] as const;
const MOST_BUILDERS = 8;
const LONGEST_POLL_SECONDS = 3600;
const countSchema = z.int().min(1);

export const settingsSchema = z.object({
  /** From the root. */
  mailbox: z.string(),
  /** The mailbox and the others beside it. Nothing in them counts as a change to the product. */
  records: z.array(z.string()),
  /** The task as it was given. Empty when the mailbox's goal is used. */
  task: z.string(),
  mode: z.enum(MODES),
  /** The mailbox's cap, which counts the iterations of earlier runs too. */
  maxIterations: countSchema,
  parallel: countSchema,
  pollSeconds: z.number().positive(),
});
export type Settings = z.infer<typeof settingsSchema>;

const pollSchema = z.number().positive().max(LONGEST_POLL_SECONDS);

export const optionsSchema = z.object({
  max_iterations: countSchema.optional(),
  parallel: countSchema.max(MOST_BUILDERS).default(1),
  mailbox: z
    .string()
    .optional()
    .describe('keep the loop’s files in this folder (default: loop)')
    .meta({ valueName: 'dir' }),
  once: z.boolean().optional().describe('stop after one iteration'),
  open_loop: z.boolean().optional().describe('let the lead and the evaluator work at the same time'),
  lockstep: z.boolean().optional().describe('run one role at a time, even if there is a QUEUE.md'),
  poll_seconds: pollSchema.default(30).describe('how often the open loop looks at its queue'),
});
type TrioProject = Project<z.output<typeof optionsSchema>>;

/** Finds the mailbox, and refuses one that the run could not take up. Writes nothing. */
export function prepareRun(project: TrioProject): Setup<Settings> & { settings: Settings } {
  const { root, subfolder, options } = project;
  const task = project.task.trim();
  const path = chooseMailbox(project);
  const mailbox = new Mailbox(join(root, path));
  const mode = chooseMode(project, mailbox);
  const pollSeconds = choosePollSeconds(project);
  admit(mailbox, task, mode === 'open-loop');

  const goal = mailbox.read('GOAL.md');
  const state = parseState(mailbox.read('STATE.md'));
  const maxIterations =
    project.maxIterations ?? options.max_iterations ?? (state.maxIterations || DEFAULT_MAX_ITERATIONS);
  const left = maxIterations - (state.iteration ?? 0) + (resumesIteration(state) ? 1 : 0);
  const others = mailboxesIn(join(root, subfolder))
    .filter((folder) => MAILBOX_NAME.test(basename(folder)) && existsSync(join(folder, 'STATE.md')))
    .map((folder) => relative(root, folder));
  const records = [...new Set([path, ...others])].filter((record) => record !== subfolder);
  return {
    task: task || taskOf(goal),
    maxRounds: options.once ? 1 : Math.max(left, 1),
    files: records,
    // A mailbox may be the project's own folder.
    sharedFiles: records.includes(path)
      ? [path]
      : ['LOG.md', 'QUEUE.md', 'VERDICT.md'].map((name) => join(path, name)),
    // Work that an earlier run left unaccepted is judged with the rest, its tampering included.
    base: state.iteration && !project.inWorktree ? lastRunIn(mailbox)?.base : null,
    settings: { mailbox: path, records, task, mode, maxIterations, parallel: options.parallel, pollSeconds },
  };
}

function chooseMailbox({ root, subfolder, task, options }: TrioProject): string {
  const here = join(root, subfolder);
  const found = mailboxesIn(here).filter((folder) => folder !== here);
  const isObvious = task.trim() === '' && found.length === 1;
  const folder = resolve(here, options.mailbox ?? ((isObvious && found[0]) || DEFAULT_MAILBOX));
  const path = repo.repositoryPath(relative(root, isFolder(folder) ? realpathSync(folder) : folder));
  if (path === null || path === subfolder || /^\.git(\/|$)/.test(path)) {
    throw new UsageError(`The mailbox ${folder} must be a folder inside ${root}. Give --mailbox loop-NAME.`);
  }
  // The path is matched as a pattern, and what it matches is in no review.
  if (/[*?]/.test(relative(root, folder))) {
    throw new UsageError(`The mailbox ${folder} has a * or ? in its path. Give --mailbox loop-NAME.`);
  }
  // Nothing in a mailbox is reviewed, so a folder of product files must never become one.
  const holdsFiles = isFolder(folder) && readdirSync(folder).some((name) => !name.startsWith('.'));
  const marks = [
    'GOAL.md',
    'STATE.md',
    ...(MAILBOX_NAME.test(basename(folder)) ? ['PLAN.md', 'QUEUE.md'] : []),
  ];
  if (holdsFiles && !marks.some((name) => existsSync(join(folder, name)))) {
    throw new UsageError(`${folder} holds files, and is no mailbox. Give --mailbox loop-NAME.`);
  }
  return path;
}

function chooseMode(project: TrioProject, mailbox: Mailbox): Settings['mode'] {
  const hasQueue = mailbox.find('QUEUE.md') !== null;
  const forced = forcedMode(project);
  if (forced?.mode === 'open-loop' && !hasQueue) {
    throw new UsageError(
      `${forced.by} needs ${mailbox.pathOf('QUEUE.md')}. Make it with \`enbanc trio init --open-loop\`.`,
    );
  }
  return forced?.mode ?? (hasQueue ? 'open-loop' : 'lockstep');
}

/** The mode that the flags ask for, else `TRIO_MODE`, else the config. `by` names that source for messages. */
function forcedMode({
  options,
  flagged,
  configSource,
}: TrioProject): { mode: Settings['mode']; by: string } | null {
  const keys = ['open_loop', 'lockstep'] as const;
  const flags = keys.filter((key) => flagged.includes(key));
  const variable = process.env.TRIO_MODE?.trim();
  if (flags.length === 0 && variable) {
    const mode = MODES.find((known) => known === variable.toLowerCase());
    if (mode) return { mode, by: `TRIO_MODE=${mode}` };
    throw new UsageError(`TRIO_MODE is ${quoted(variable)}. Set it to open-loop or lockstep, or unset it.`);
  }

  const isFlagged = flags.length > 0;
  const [key, other] = (isFlagged ? flags : keys).filter((each) => options[each]);
  if (other && isFlagged) throw new UsageError('Give --open-loop or --lockstep, not both.');
  if (other) throw new UsageError(`${configSource} sets both trio.open_loop and trio.lockstep. Remove one.`);
  if (!key) return null;
  const mode = key === 'lockstep' ? key : 'open-loop';
  return { mode, by: isFlagged ? `--${mode}` : `trio.${key} in ${configSource}` };
}

/** From the flag, else `POLL_SECONDS`, else the config. */
function choosePollSeconds({ options, flagged }: TrioProject): number {
  const variable = process.env.POLL_SECONDS?.trim();
  if (flagged.includes('poll_seconds') || !variable) return options.poll_seconds;
  const seconds = pollSchema.safeParse(Number(variable));
  if (seconds.success) return seconds.data;
  throw new UsageError(
    `POLL_SECONDS is ${quoted(variable)}. Set it to a number above 0 and up to ${LONGEST_POLL_SECONDS}, or unset it.`,
  );
}
