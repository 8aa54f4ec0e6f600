import type { RunState } from '../engine/state/state.ts';
import { openCheckout } from './checkout.ts';
import type { RunRecords } from './records.ts';

/** The paths that differ between a judged tree and the files as they are. Null when they cannot be compared. */
export async function changesSince(
  records: RunRecords,
  { plan }: RunState,
  tree: string,
): Promise<string[] | null> {
  try {
    const checkout = openCheckout(records, plan);
    const present = await checkout.currentTree();
    const changes = present === tree ? [] : await checkout.changes(tree, present);
    return changes.map(({ path }) => path);
  } catch {
    return null;
  }
}
