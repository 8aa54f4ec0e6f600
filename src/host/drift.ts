import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RunState } from '../engine/state.ts';
import { shareLastIndex } from '../workspace/capture.ts';
import { openCheckout } from './checkout.ts';
import type { RunRecords } from './records.ts';

/** The paths that differ between a judged tree and the files as they are. Null when they cannot be compared. */
export async function changesSince(
  records: RunRecords,
  { plan }: RunState,
  tree: string,
): Promise<string[] | null> {
  // An index of its own, since a live host may be using the run's.
  const scratch = await mkdtemp(join(tmpdir(), 'enbanc-')).catch(() => null);
  if (scratch === null) return null;
  try {
    await shareLastIndex(records.scratch, scratch);
    const checkout = openCheckout(records, plan, scratch);
    const present = await checkout.currentTree();
    const changes = present === tree ? [] : await checkout.changes(tree, present);
    return changes.map(({ path }) => path);
  } catch {
    return null;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
