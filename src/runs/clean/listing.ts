import type { RunRecords } from '../records.ts';
import { isKept, isRemovable, type Kept, type Kind } from './item.ts';
import { surveyRun } from './survey.ts';

/** What `clean` has to say about one run. */
export interface Listing {
  records: RunRecords;
  /** What would be removed, or has been. */
  remove: { kind: Kind; where: string; bytes: number | null; ignored: string[] }[];
  keep: Kept[];
  failure: string | null;
}

export async function listLeftovers(records: RunRecords): Promise<Listing> {
  const items = await surveyRun(records);
  const remove: Listing['remove'] = [];
  for (const { kind, where, ignored = [], measure } of items.filter(isRemovable)) {
    // A folder that cannot be read can still be removed.
    remove.push({ kind, where, ignored, bytes: await measure().catch(() => null) });
  }
  return { records, remove, keep: items.filter(isKept), failure: null };
}
