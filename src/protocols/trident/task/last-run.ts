import { join } from 'node:path';
import * as z from 'zod';
import type { RunState } from '../../../engine/state.ts';
import { readTextFile } from '../../../engine/text-file.ts';
import { baseSchema } from '../../../engine/vocabulary.ts';
import { settingsSchema } from '../settings.ts';
import { folderOf, LAST_RUN_FILE } from './folder.ts';

/** The run that last wrote a task's folder, and the files that its work is judged against. */
const lastRunSchema = z.object({ id: z.string(), base: baseSchema });
export type LastRun = z.infer<typeof lastRunSchema>;

/** Null for a folder that has none, as when another tool wrote it. */
export function readLastRun(folder: string): LastRun | null {
  try {
    return lastRunSchema.parse(JSON.parse(readTextFile(join(folder, LAST_RUN_FILE))));
  } catch {
    return null;
  }
}

/** A run rewrites the folder from what it knew, which would undo all that has happened to the task since. */
export function whyNotResume({ id, plan, outcome, iteration }: RunState): string | null {
  if (iteration === 0) return null;
  const { slug } = settingsSchema.parse(plan.settings).task;
  const lastRun = readLastRun(folderOf(plan.repository.root, slug));
  const next = 'See `enbanc trident status`.';
  if (lastRun) return lastRun.id === id ? null : `The task ${slug} has gone on in ${lastRun.id}. ${next}`;
  return outcome === null || outcome === 'stopped'
    ? null
    : `The task ${slug} has been archived or removed. ${next}`;
}
