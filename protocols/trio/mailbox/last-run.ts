import { join } from 'node:path';
import { type unstable, userInput } from 'enbanc';
import { Mailbox } from './folder.ts';

/** Enbanc's own file in a mailbox. Git ignores it, and other tools have no need of it. */
export const LAST_RUN = '.enbanc.json';
/** The name of the memo that a run keeps once it has written to its mailbox. */
export const ENTERED = 'entered';

export function lastRunIn(mailbox: Mailbox): userInput.LastRun | null {
  return userInput.readLastRun(mailbox.pathOf(LAST_RUN));
}

/** Refuses a run whose mailbox a later run has used. It would write its own old state over the newer one. */
export function whyNotResume({ id, plan, memos }: unstable.RunState): string | null {
  const [path = ''] = plan.recordPaths;
  const later = lastRunIn(new Mailbox(join(plan.repository.root, path)))?.run ?? id;
  if (later === id || !memos.has(ENTERED)) return null;
  return `The run ${later} has worked in ${path}/ since. Resume that one, or go on with: enbanc run --protocol trio --mailbox ${path}`;
}
