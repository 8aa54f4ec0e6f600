import { listed } from '../../base/quantities.ts';
import { statusOf } from '../../engine/state/status.ts';
import { fetchVitals } from '../../host/client.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import { summary } from '../../reports/summary.ts';
import { readRun } from '../../runs/catalog.ts';
import type { RunRecords } from '../../runs/records.ts';
import { changesSincePass } from '../../runs/stale-pass.ts';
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
  const changed = await changesSincePass(records, state);
  if (json) {
    console.log(jsonLine({ ...statusOf(state, records.folder, vitals), stale: changed.length > 0 }));
    return;
  }
  console.log(summary(state, records, vitals));
  if (changed.length > 0) {
    const next = state.plan.commits === null ? ' `enbanc resume` judges the files again.' : '';
    console.log(plain(`The pass is stale: ${listed(changed)} changed since.${next}`));
  }
}
