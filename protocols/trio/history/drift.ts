import type { Mailbox } from '../mailbox/folder.ts';
import { parsePlan, type Slice } from '../mailbox/plan.ts';
import { declares, isInterface, meet } from '../rules/paths.ts';
import { filesTouched } from './commits.ts';
import { type PlannedAt, sliceHistories } from './slice-commits.ts';

const MOST_TOP_PATHS = 10;

// The names are those of `enbanc trio drift --json`.
export interface SliceDrift {
  id: string;
  iteration: number | null;
  commits: string[];
  declared_writes: string[];
  actual_touched: string[];
  undeclared_touches: string[];
  declared_untouched: string[];
}

/** Two slices that could have shared a wave, and yet touched the same files. */
export interface Hazard {
  iteration: number;
  slice_a: string;
  slice_b: string;
  overlap: string[];
}

export interface MailboxDrift {
  mailbox: string;
  slices: SliceDrift[];
  pairwise_hazards: Hazard[];
}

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

function sliceDrift(
  { id, iteration, writes }: Slice,
  commits: string[],
  touched: string[],
  mailbox: string,
): SliceDrift {
  return {
    id,
    iteration,
    commits,
    declared_writes: writes,
    actual_touched: touched,
    undeclared_touches: touched.filter((file) => !declares(writes, file, mailbox)),
    declared_untouched: writes.filter(
      (entry) => !isInterface(entry) && !touched.some((file) => declares([entry], file, mailbox)),
    ),
  };
}

function hazardsAmong(slices: SliceDrift[]): Hazard[] {
  return slices.flatMap((a, index) =>
    slices.slice(index + 1).flatMap((b) => {
      const { iteration } = a;
      if (iteration === null || iteration !== b.iteration || meet(a.declared_writes, b.declared_writes))
        return [];
      const overlap = a.actual_touched.filter((file) => b.actual_touched.includes(file));
      return overlap.length > 0 ? { iteration, slice_a: a.id, slice_b: b.id, overlap } : [];
    }),
  );
}

export function driftTotals(mailboxes: MailboxDrift[]) {
  const slices = mailboxes.flatMap((mailbox) => mailbox.slices);
  const having = (key: 'commits' | 'undeclared_touches' | 'declared_untouched'): number =>
    slices.filter((slice) => slice[key].length > 0).length;
  const percent = (count: number): number => Math.round((1000 * count) / Math.max(slices.length, 1)) / 10;
  const undeclared = slices.flatMap((slice) => slice.undeclared_touches);
  const counts = new Map<string, number>();
  for (const path of undeclared.toSorted()) counts.set(path, (counts.get(path) ?? 0) + 1);
  return {
    mailboxes_scanned: mailboxes.length,
    total_slices: slices.length,
    slices_with_commits: having('commits'),
    slices_with_commits_pct: percent(having('commits')),
    slices_with_undeclared_touches: having('undeclared_touches'),
    slices_with_undeclared_touches_pct: percent(having('undeclared_touches')),
    slices_with_declared_untouched: having('declared_untouched'),
    slices_with_declared_untouched_pct: percent(having('declared_untouched')),
    total_undeclared_touches: undeclared.length,
    top_undeclared_paths: [...counts]
      .map(([path, count]) => ({ path, count }))
      .sort((a, b) => b.count - a.count)
      .slice(0, MOST_TOP_PATHS),
    pairwise_hazards_total: mailboxes.flatMap((mailbox) => mailbox.pairwise_hazards).length,
  };
}
