import { join } from 'node:path';
import { type unstable, userInput } from 'enbanc';
import { Mailbox } from './folder.ts';

/** Enbanc's own file in a mailbox. Git ignores it, and other tools have no need of it. */
export const LAST_RUN = '.enbanc.json';
/** The memo of a run that has worked in its mailbox. */
export const ENTERED = 'entered';

export function lastRunIn(mailbox: Mailbox): userInput.LastRun | null {
  return userInput.readLastRun(mailbox.pathOf(LAST_RUN));
}

/** Its journal knows nothing of what a later run did, so it would write an old state over the new. */
export function whyNotResume({ id, plan, memos }: unstable.RunState): string | null {
  const [path = ''] = plan.recordPaths;
  const later = lastRunIn(new Mailbox(join(plan.repository.root, path)))?.run ?? id;
  if (later === id || !memos.has(ENTERED)) return null;
  return `The run ${later} has worked in ${path}/ since. Resume that one, or go on with: enbanc run --protocol trio --mailbox ${path}`;
}
