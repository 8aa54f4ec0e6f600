import * as z from 'zod';
import { readTextFile } from '../../base/text-file.ts';
import { baseSchema } from '../../engine/vocabulary.ts';

/** For work that outlasts a run: the run that last wrote its folder, and the files that it is judged against. */
const lastRunSchema = z.object({ run: z.string(), base: baseSchema });
export type LastRun = z.infer<typeof lastRunSchema>;

/** Null for a folder that has none, as when another tool wrote it. */
export function readLastRun(path: string): LastRun | null {
  try {
    return lastRunSchema.parse(JSON.parse(readTextFile(path)));
  } catch {
    return null;
  }
}

export function lastRunFile(lastRun: LastRun): string {
  return `${JSON.stringify(lastRun, null, 2)}\n`;
}
