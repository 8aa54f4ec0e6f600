import { type Project, UsageError, userInput, z } from 'enbanc';
import type { Limits } from './rules/impasse.ts';
import { taskFor, taskToDesign } from './task/choose.ts';
import { taskSchema } from './task/task.ts';

const countSchema = z.int().min(1);
const verbSchema = z.enum(['new', 'apply', 'auto']);

export const settingsSchema = z.object({
  verb: verbSchema,
  limits: z.object({ maxVersions: countSchema, maxArbiterFails: countSchema, maxStalls: countSchema }),
  /** The task's folder as the run found it. An agent that edits those files changes nothing in the run. */
  task: taskSchema,
});
export type Settings = z.infer<typeof settingsSchema>;

const tableSchema = z.strictObject({
  max_versions: countSchema.default(8),
  max_arbiter_fails: countSchema.default(3),
  max_stalls: countSchema.default(3),
});

export function loadSettings(input: Project): Settings {
  const { options, root } = input;
  const verb = verbSchema.parse(options.verb ?? 'auto');
  if (verb === 'new' && input.flags.worktree) {
    throw new UsageError(
      'A design changes no code, and `apply` would not find it in a worktree. Give --worktree to `apply` or `auto`.',
    );
  }
  return {
    verb,
    limits: loadLimits(input),
    task: verb === 'apply' ? taskFor('apply', root, options.slug) : taskToDesign(root, input.task),
  };
}

function loadLimits({ table, tableSource, flags }: Project): Limits {
  const keys = userInput.parseInput(tableSchema, table, tableSource, ['trident']);
  return {
    maxVersions: flags.maxIterations ?? keys.max_versions,
    maxArbiterFails: keys.max_arbiter_fails,
    maxStalls: keys.max_stalls,
  };
}
