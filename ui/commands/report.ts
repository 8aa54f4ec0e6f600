import { fold } from '../../src/engine/fold/index.ts';
import { readJournal } from '../../src/engine/journal.ts';
import { liveIterations } from '../../src/engine/queries.ts';
import { statusOf } from '../../src/engine/status.ts';
import { fetchVitals } from '../../src/host/client.ts';
import { changesSince } from '../../src/host/drift.ts';
import { jsonLine } from '../text/plain.ts';
import { receipt } from '../text/receipt/receipt.ts';
import { runToRead, type TargetFlags } from './target.ts';

export async function report(
  argument: string | undefined,
  flags: TargetFlags & { json?: boolean },
): Promise<number> {
  const records = runToRead(argument, flags);
  const vitals = await fetchVitals(records);
  const { events } = readJournal(records.journal);
  const state = fold(events);
  const candidate = liveIterations(state).findLast((record) => record.candidate)?.candidate ?? null;
  const changedSince =
    candidate && (await changesSince(records, state, (state.outcome && state.finalTree) || candidate.tree));

  const markdown = receipt({ state, events, vitals, candidate, changedSince });
  const facts = { tree: candidate?.tree ?? null, changed_since: changedSince, markdown };
  console.log(flags.json ? jsonLine({ ...statusOf(state, records.folder, vitals), ...facts }) : markdown);
  return 0;
}
