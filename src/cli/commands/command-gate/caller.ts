import { UsageError } from '../../../base/errors.ts';
import { listed } from '../../../base/quantities.ts';
import { hostPid } from '../../../host/client.ts';
import { findRun, listRuns, readRun } from '../../../runs/catalog.ts';
import type { RunRecords } from '../../../runs/records.ts';

export interface CallerFlags {
  run?: string;
  session?: string;
  json?: boolean;
}

/** Inside a role it is that role, whatever session it names. */
export function caller(flags: CallerFlags): { role: string | null; session: string | null } {
  const role = process.env.ENBANC_SEAT || null;
  return { role, session: role === null ? flags.session?.trim() || null : null };
}

/** A role's own run, else the one that is named, else the project's live one, if there is one. */
export function callersRun(flags: CallerFlags): RunRecords | null {
  const name = process.env.ENBANC_RUN || flags.run;
  if (name) return findRun(name, process.cwd());
  const live = listRuns(process.cwd()).filter(
    (records) => hostPid(records) !== null && !readRun(records).outcome,
  );
  if (live.length <= 1) return live[0] ?? null;
  throw new UsageError(
    `Several runs are live: ${listed(
      live.map(({ id }) => id),
      5,
    )}. Name one with --run.`,
  );
}

export function requireCallersRun(flags: CallerFlags): RunRecords {
  const records = callersRun(flags);
  if (records) return records;
  throw new UsageError(
    'No run is live in this project, so nothing was done. Start one, or use `enbanc resume`.',
  );
}
