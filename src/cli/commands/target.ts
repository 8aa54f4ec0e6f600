import { UsageError } from '../../base/errors.ts';
import { listed } from '../../base/quantities.ts';
import { hostPid } from '../../host/client.ts';
import { requireOperator } from '../../host/operator.ts';
import { findRun, listRuns, readRun } from '../../runs/catalog.ts';
import type { RunRecords } from '../../runs/records.ts';

export interface TargetFlags {
  run?: string;
}

/** The run that a command reports on. */
export function runToRead(argument: string | undefined, flags: TargetFlags): RunRecords {
  return findRun(argument ?? flags.run, process.cwd());
}

/** The run that a command acts on. It is never guessed among several that are live. */
export function runToChange(argument: string | undefined, flags: TargetFlags): RunRecords {
  requireOperator();
  if (argument ?? flags.run) return runToRead(argument, flags);
  const live = listRuns(process.cwd()).filter(
    (records) => hostPid(records) !== null && !readRun(records).outcome,
  );
  if (live.length > 1) {
    throw new UsageError(
      `Several runs are live: ${listed(
        live.map(({ id }) => id),
        5,
      )}. Name one with --run.`,
    );
  }
  return live[0] ?? runToRead(argument, flags);
}
