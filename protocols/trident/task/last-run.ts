import { join } from 'node:path';
import { type unstable, userInput } from 'enbanc';
import { settingsSchema } from '../settings.ts';
import { folderOf, LAST_RUN_FILE } from './folder.ts';

export function lastRunIn(folder: string): userInput.LastRun | null {
  return userInput.readLastRun(join(folder, LAST_RUN_FILE));
}

/** A run rewrites the folder from what it knew, which would undo all that has happened to the task since. */
export function whyNotResume({ id, plan, outcome, iteration }: unstable.RunState): string | null {
  if (iteration === 0) return null;
  const { slug } = settingsSchema.parse(plan.settings).task;
  const lastRun = lastRunIn(folderOf(plan.repository.root, slug));
  const next = 'See `enbanc trident status`.';
  if (lastRun) return lastRun.run === id ? null : `The task ${slug} has gone on in ${lastRun.run}. ${next}`;
  return outcome === null || outcome === 'stopped'
    ? null
    : `The task ${slug} has been archived or removed. ${next}`;
}
