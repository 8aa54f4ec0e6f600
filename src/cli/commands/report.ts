import { statusOf } from '../../engine/state/status.ts';
import { fetchVitals } from '../../host/client.ts';
import { jsonLine } from '../../reports/plain.ts';
import { readForReceipt } from '../../reports/receipt/read.ts';
import { receipt } from '../../reports/receipt/receipt.ts';
import { runToRead, type TargetFlags } from './target.ts';

export async function report(
  argument: string | undefined,
  flags: TargetFlags & { json?: boolean },
): Promise<number> {
  const records = runToRead(argument, flags);
  const input = await readForReceipt(records, await fetchVitals(records));
  const { state, vitals, candidate, changedSince } = input;

  const markdown = receipt(input);
  const facts = { tree: candidate?.tree ?? null, changed_since: changedSince, markdown };
  console.log(flags.json ? jsonLine({ ...statusOf(state, records.folder, vitals), ...facts }) : markdown);
  return 0;
}
