import type { RunState } from '../../src/engine/state.ts';
import type { Vitals } from '../../src/engine/status.ts';
import { statusOf } from '../../src/engine/status.ts';
import { errorMessage } from '../../src/engine/usage-error.ts';
import { listRuns, readRun } from '../../src/host/catalog.ts';
import { fetchVitals } from '../../src/host/client.ts';
import type { RunRecords } from '../../src/host/records.ts';
import { columns } from '../text/columns.ts';
import { iterationText } from '../text/facts.ts';
import { jsonLine, oneLine } from '../text/plain.ts';
import { standing } from '../text/summary.ts';

export type ListedRun = { records: RunRecords } & (
  | { state: RunState; vitals: Vitals | null }
  | { damage: string }
);

export async function list({ all, json }: { all?: boolean; json?: boolean }): Promise<number> {
  const runs = await Promise.all(listRuns(all ? undefined : process.cwd()).map(inspect));
  if (json) console.log(jsonLine(runs.map(asJson)));
  else if (runs.length === 0) {
    console.log('No runs yet. Start one with `enbanc run "your task"`, or try `enbanc demo`.');
  } else {
    console.log(columns([['RUN', 'STATE', 'ITERATION', 'STARTED', 'TASK'], ...runs.map(runRow)]).join('\n'));
  }
  return 0;
}

/** One damaged journal must not hide the other runs. */
export async function inspect(records: RunRecords): Promise<ListedRun> {
  try {
    const vitals = await fetchVitals(records);
    return { records, vitals, state: readRun(records) };
  } catch (error) {
    return { records, damage: errorMessage(error) };
  }
}

export function runRow(run: ListedRun): string[] {
  if ('damage' in run) return [run.records.id, 'damaged', '', '', oneLine(run.damage)];
  const { state, vitals } = run;
  // Swedish happens to write dates as ISO does, and this gives them in local time.
  const started = new Date(state.startedAt).toLocaleString('sv').slice(0, 16);
  const iteration = iterationText(state).replace('iteration ', '');
  return [state.id, standing(state, vitals), iteration, started, oneLine(state.plan.task, 50)];
}

function asJson(run: ListedRun): object {
  const { id, folder } = run.records;
  return 'damage' in run
    ? { v: 1, id, records: folder, error: run.damage }
    : statusOf(run.state, folder, run.vitals);
}
