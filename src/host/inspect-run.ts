import { errorMessage } from '../base/errors.ts';
import type { RunState } from '../engine/state/state.ts';
import type { Vitals } from '../engine/state/status.ts';
import { readRun } from '../runs/catalog.ts';
import type { RunRecords } from '../runs/records.ts';
import { fetchVitals } from './client.ts';

export type ListedRun = { records: RunRecords } & (
  | { state: RunState; vitals: Vitals | null }
  | { damage: string }
);

/** One damaged journal must not hide the other runs. */
export async function inspect(records: RunRecords): Promise<ListedRun> {
  try {
    const vitals = await fetchVitals(records);
    return { records, vitals, state: readRun(records) };
  } catch (error) {
    return { records, damage: errorMessage(error) };
  }
}
