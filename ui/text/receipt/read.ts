import { fold } from '../../../src/engine/fold/index.ts';
import { readJournal } from '../../../src/engine/journal.ts';
import { liveIterations } from '../../../src/engine/queries.ts';
import type { Vitals } from '../../../src/engine/status.ts';
import { changesSince } from '../../../src/host/drift.ts';
import type { RunRecords } from '../../../src/host/records.ts';
import type { ReceiptInput } from './receipt.ts';

/** Gathers all that a receipt tells of. */
export async function readForReceipt(records: RunRecords, vitals: Vitals | null): Promise<ReceiptInput> {
  const { events } = readJournal(records.journal);
  const state = fold(events);
  const candidate = liveIterations(state).findLast((record) => record.candidate)?.candidate ?? null;
  const tree = (state.outcome && state.finalTree) || candidate?.tree;
  const changedSince = candidate && tree ? await changesSince(records, state, tree) : null;
  return { state, events, vitals, candidate, changedSince };
}
