import { statusOf } from '../../engine/state/status.ts';
import { inspect, type ListedRun } from '../../host/inspect-run.ts';
import { columns } from '../../reports/columns.ts';
import { iterationText } from '../../reports/facts.ts';
import { jsonLine, oneLine } from '../../reports/plain.ts';
import { standing } from '../../reports/summary.ts';
import { listRuns } from '../../runs/catalog.ts';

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
