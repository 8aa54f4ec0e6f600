import { type Project, type Setup, UsageError, type unstable, z } from 'enbanc';
import { applicable, DIMENSIONS, PASS_MARK } from './rules/dimensions.ts';
import { taskFor, taskToDesign } from './task/choose.ts';
import { folderOf, lastRunIn, readConversations } from './task/folder.ts';
import { taskSchema } from './task/task.ts';

export const DESIGN_STAGES = ['generator', 'discriminator', 'arbiter', 'gate'];
const CODE_STAGES = ['generator', 'checks', 'discriminator', 'arbiter', 'gate'];

const countSchema = z.int().min(1);
const verbSchema = z.enum(['new', 'apply', 'auto']);

export const settingsSchema = z.object({
  verb: verbSchema,
  limits: z.object({ maxVersions: countSchema, maxArbiterFails: countSchema, maxStalls: countSchema }),
  /** The task's folder as the run found it. Later edits to those files do not reach the run. */
  task: taskSchema,
});
export type Settings = z.infer<typeof settingsSchema>;

/** The `[trident]` table of the config. */
export const optionsSchema = z.object({
  max_versions: countSchema.default(8),
  max_arbiter_fails: countSchema.default(3),
  max_stalls: countSchema.default(3),
});
type Options = z.infer<typeof optionsSchema>;

/** Reads the task from its folder, or starts a new one. */
export function prepare(project: Project<Options>): Setup<Settings> {
  const settings = loadSettings(project);
  const { slug, design } = settings.task;
  const folder = folderOf(project.root, slug);
  const writesCode = settings.verb !== 'new';
  // The Discriminator's first review settles whether a task is visual.
  const mayBeVisual = design.visual || (design.status === 'iterating' && design.scoreHistory.length === 0);
  return {
    task: design.request,
    settings,
    pipeline: writesCode ? CODE_STAGES : DESIGN_STAGES,
    criteria: applicable(mayBeVisual).map((key) => ({ name: DIMENSIONS[key].name, floor: PASS_MARK })),
    maxRounds: null,
    conversations: readConversations(folder),
    // A design's gate passes no code, so only a run that writes code takes over unfinished work.
    base: writesCode && design.status === 'implementing' ? lastRunIn(folder)?.base : null,
  };
}

/** A resumed run rewrites the task's folder from its own journal, which would undo the work of any later run. */
export function whyNotResume({ id, plan, outcome, iteration }: unstable.RunState): string | null {
  if (iteration === 0) return null;
  const { slug } = settingsSchema.parse(plan.settings).task;
  const lastRun = lastRunIn(folderOf(plan.repository.root, slug));
  const next = 'See `enbanc trident status`.';
  if (lastRun) return lastRun.run === id ? null : `The task ${slug} has gone on in ${lastRun.run}. ${next}`;
  const isUnfinished = outcome === null || outcome === 'stopped';
  return isUnfinished ? null : `The task ${slug} has been archived or removed. ${next}`;
}

function loadSettings(project: Project<Options>): Settings {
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
