import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { type Project, repo, type Setup, UsageError, userInput, z } from 'enbanc';
import { admit } from './mailbox/admission.ts';
import { DEFAULT_MAILBOX, isFolder, MAILBOX_NAME, Mailbox, mailboxesIn } from './mailbox/folder.ts';
import { taskOf } from './mailbox/goal.ts';
import { lastRunIn } from './mailbox/last-run.ts';
import { DEFAULT_MAX_ITERATIONS, parseState, resumesIteration } from './mailbox/state.ts';

const MOST_BUILDERS = 8;
const LONGEST_POLL_SECONDS = 3600;
const countSchema = z.int().min(1);

export const settingsSchema = z.object({
  /** From the root. */
  mailbox: z.string(),
  /** That and the other mailboxes beside it. Nothing in them counts as a change to the product. */
  records: z.array(z.string()),
  /** The task as it was given. Empty when the mailbox's goal is used. */
  task: z.string(),
  mode: z.enum(['lockstep', 'open-loop']),
  /** For the mailbox, whose iterations may have begun before this run. */
  maxIterations: countSchema,
  parallel: countSchema,
  pollSeconds: z.number().positive(),
});
export type Settings = z.infer<typeof settingsSchema>;

const tableSchema = z.strictObject({
  max_iterations: countSchema.optional(),
  parallel: countSchema.max(MOST_BUILDERS).default(1),
  poll_seconds: z.number().positive().max(LONGEST_POLL_SECONDS).default(30),
});

type Prepared = Pick<Setup, 'task' | 'maxIterations' | 'recordPaths' | 'sharedPaths' | 'base'> & {
  settings: Settings;
};

/** Finds the mailbox, and refuses one that the run could not take up. Writes nothing. */
export function prepareRun(input: Project): Prepared {
  const { root, flags } = input;
  const table = userInput.parseInput(tableSchema, input.table, input.tableSource, ['trio']);
  const task = input.task.trim();
  const path = chooseMailbox(input);
  const mailbox = new Mailbox(join(root, path));
  const mode = chooseMode(mailbox, flags);
  admit(mailbox, task, mode === 'open-loop');

  const goal = mailbox.read('GOAL.md');
  const state = parseState(mailbox.read('STATE.md'));
  const maxIterations =
    flags.maxIterations ?? table.max_iterations ?? (state.maxIterations || DEFAULT_MAX_ITERATIONS);
  const left = maxIterations - (state.iteration ?? 0) + (resumesIteration(state) ? 1 : 0);
  const others = mailboxesIn(join(root, input.subfolder))
    .filter((folder) => MAILBOX_NAME.test(basename(folder)) && existsSync(join(folder, 'STATE.md')))
    .map((folder) => relative(root, folder));
  const records = [...new Set([path, ...others])].filter((record) => record !== input.subfolder);
  const pollSeconds = Math.min(flags.pollSeconds ?? table.poll_seconds, LONGEST_POLL_SECONDS);
  return {
    task: task || taskOf(goal),
    maxIterations: flags.once ? 1 : Math.max(left, 1),
    recordPaths: records,
    // A mailbox may be the project's own folder.
    sharedPaths: records.includes(path)
      ? [path]
      : ['LOG.md', 'QUEUE.md', 'VERDICT.md'].map((name) => join(path, name)),
    // Work that an earlier run left unaccepted is judged with the rest, its tampering included.
    base: state.iteration && !flags.worktree ? lastRunIn(mailbox)?.base : null,
    settings: { mailbox: path, records, task, mode, maxIterations, parallel: table.parallel, pollSeconds },
  };
}

function chooseMailbox({ root, subfolder, task, flags }: Project): string {
  const here = join(root, subfolder);
  const found = mailboxesIn(here).filter((folder) => folder !== here);
  const isObvious = task.trim() === '' && found.length === 1;
  const folder = resolve(here, flags.mailbox ?? ((isObvious && found[0]) || DEFAULT_MAILBOX));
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

function chooseMode(mailbox: Mailbox, { openLoop, lockstep }: Project['flags']): Settings['mode'] {
  const hasQueue = mailbox.find('QUEUE.md') !== null;
  if (openLoop && lockstep) throw new UsageError('Give --open-loop or --lockstep, not both.');
  if (openLoop && !hasQueue) {
    throw new UsageError(
      `--open-loop needs ${mailbox.pathOf('QUEUE.md')}. Make it with \`enbanc trio init --open-loop\`.`,
    );
  }
  return hasQueue && !lockstep ? 'open-loop' : 'lockstep';
}
