import type { Mailbox } from '../mailbox/folder.ts';
import { parsePlan } from '../mailbox/plan.ts';
import { hazardsAmong, type MailboxDrift, type SliceDrift, sliceDrift } from '../rules/drift.ts';
import { filesTouched } from './commits.ts';
import { type PlannedAt, sliceHistories } from './slice-commits.ts';

/** What the slices touched, against what they declared. Null for a mailbox whose slices cannot be read. */
export async function driftOf(mailbox: Mailbox, plannedAt?: PlannedAt): Promise<MailboxDrift | null> {
  const plan = parsePlan(mailbox.read('PLAN.md'));
  if (!plan.slices) return null;
  const slices: SliceDrift[] = [];
  const { histories, mailboxPath } = await sliceHistories(mailbox, plan.slices, plannedAt);
  for (const { slice, git, commits } of histories) {
    slices.push(sliceDrift(slice, commits, git ? await filesTouched(git, commits) : [], mailboxPath));
  }
  return { mailbox: mailbox.folder, slices, pairwise_hazards: hazardsAmong(slices) };
}
