import { join } from 'node:path';
import * as z from 'zod';
import type { RunState } from '../../../engine/state.ts';
import { baseSchema } from '../../../engine/vocabulary.ts';
import { Mailbox } from './folder.ts';

/** Enbanc's own file in a mailbox. Git ignores it, and other tools have no need of it. */
export const LAST_RUN = '.enbanc.json';
/** The memo of a run that has worked in its mailbox. */
export const ENTERED = 'entered';

const lastRunSchema = z.object({ run: z.string(), base: baseSchema });
type LastRun = z.infer<typeof lastRunSchema>;

export function readLastRun(mailbox: Mailbox): LastRun | null {
  try {
    return lastRunSchema.parse(JSON.parse(mailbox.read(LAST_RUN)));
  } catch {
    return null;
  }
}

export function writeLastRun(mailbox: Mailbox, lastRun: LastRun): void {
  mailbox.write(LAST_RUN, `${JSON.stringify(lastRun)}\n`);
}

/** Its journal knows nothing of what a later run did, so it would write an old state over the new. */
export function whyNotResume({ id, plan, memos }: RunState): string | null {
  const [path = ''] = plan.recordPaths;
  const later = readLastRun(new Mailbox(join(plan.repository.root, path)))?.run ?? id;
  if (later === id || !memos.has(ENTERED)) return null;
  return `The run ${later} has worked in ${path}/ since. Resume that one, or go on with: enbanc run --protocol trio --mailbox ${path}`;
}
