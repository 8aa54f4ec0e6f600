import { statusOf } from '../../src/engine/status.ts';
import { readRun } from '../../src/host/catalog.ts';
import { fetchVitals } from '../../src/host/client.ts';
import type { RunRecords } from '../../src/host/records.ts';
import { jsonLine } from '../text/plain.ts';
import { summary } from '../text/summary.ts';
import { runToRead, type TargetFlags } from './target.ts';

export async function status(
  argument: string | undefined,
  flags: TargetFlags & { json?: boolean },
): Promise<number> {
  await printStatus(runToRead(argument, flags), flags.json ?? false);
  return 0;
}

export async function printStatus(records: RunRecords, json: boolean): Promise<void> {
  // In this order, a run that finishes between the two is never taken for one that was interrupted.
  const vitals = await fetchVitals(records);
  const state = readRun(records);
  console.log(json ? jsonLine(statusOf(state, records.folder, vitals)) : summary(state, records, vitals));
}
