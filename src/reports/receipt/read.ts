import { readJournal } from '../../engine/journal/file.ts';
import { fold } from '../../engine/state/fold/index.ts';
import { liveIterations } from '../../engine/state/queries.ts';
import type { Vitals } from '../../engine/state/status.ts';
import { changesSince } from '../../runs/changes-since.ts';
import type { RunRecords } from '../../runs/records.ts';
import type { ReceiptInput } from './receipt.ts';

/** Gathers all that a receipt tells of. */
export async function readForReceipt(records: RunRecords, vitals: Vitals | null): Promise<ReceiptInput> {
  const { events } = readJournal(records.journal);
  const state = fold(events);
  const candidate = liveIterations(state).findLast((record) => record.candidate)?.candidate ?? null;
  const tree = (state.outcome && state.finalTree) || candidate?.tree;
  // A commit or the index that was reviewed is not the files on disk.
  const isApart = candidate?.isExisting && state.change?.head;
  const changedSince = isApart ? [] : candidate && tree ? await changesSince(records, state, tree) : null;
  return { state, events, vitals, candidate, changedSince };
}
