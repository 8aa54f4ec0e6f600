import { type Project, UsageError, z } from 'enbanc';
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

/** The `[trident]` table of the config. */
export const optionsSchema = z.object({
  max_versions: countSchema.default(8),
  max_arbiter_fails: countSchema.default(3),
  max_stalls: countSchema.default(3),
});
export type Options = z.infer<typeof optionsSchema>;

export function loadSettings(project: Project<Options>): Settings {
  const { options, fromVerb, root } = project;
  const verb = verbSchema.parse(fromVerb?.verb ?? 'auto');
  if (verb === 'new' && project.inWorktree) {
    throw new UsageError(
      'A design changes no code, and `apply` would not find it in a worktree. Give --worktree to `apply` or `auto`.',
    );
  }
  return {
    verb,
    limits: {
      maxVersions: project.maxIterations ?? options.max_versions,
      maxArbiterFails: options.max_arbiter_fails,
      maxStalls: options.max_stalls,
    },
    task: verb === 'apply' ? taskFor('apply', root, fromVerb?.slug) : taskToDesign(root, project.task),
  };
}
