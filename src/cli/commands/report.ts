import { statusOf } from '../../engine/state/status.ts';
import { fetchVitals } from '../../host/client.ts';
import { annotations } from '../../reports/formats/annotations.ts';
import { brief } from '../../reports/formats/brief.ts';
import { sarif } from '../../reports/formats/sarif.ts';
import { jsonLine } from '../../reports/plain.ts';
import { readForReceipt } from '../../reports/receipt/read.ts';
import { receipt } from '../../reports/receipt/receipt.ts';
import { runToRead, type TargetFlags } from './target.ts';

const FORMATS = { markdown: receipt, brief, sarif, github: annotations };

export async function report(
  argument: string | undefined,
  flags: TargetFlags & { json?: boolean; format: keyof typeof FORMATS; post?: boolean; pr?: number },
): Promise<number> {
  const records = runToRead(argument, flags);
  if (flags.post) {
    const message = await (await import('./review-pull-request.ts')).postFindings(records, flags.pr);
    console.log(flags.json ? jsonLine({ v: 1, id: records.id, message }) : message);
    return 0;
  }
  const input = await readForReceipt(records, await fetchVitals(records));
  const { state, vitals, candidate, changedSince } = input;

  const markdown = FORMATS[flags.format](input);
  const facts = { tree: candidate?.tree ?? null, changed_since: changedSince, markdown };
  console.log(flags.json ? jsonLine({ ...statusOf(state, records.folder, vitals), ...facts }) : markdown);
  return 0;
}
