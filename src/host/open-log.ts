import { type ProtocolLookup, protocolOf } from '../api/catalog.ts';
import type { UnstableHooks } from '../api/protocol.ts';
import { errorMessage, UsageError } from '../base/errors.ts';
import type { Event } from '../engine/journal/events.ts';
import { readJournal } from '../engine/journal/file.ts';
import { RunLog } from '../engine/journal/run-log.ts';
import type { RunState } from '../engine/state/state.ts';
import { migrationOf } from '../runs/migration/migrate.ts';
import type { RunRecords } from '../runs/records.ts';

/** Opens a run's journal for writing, and keeps the protocol's own record files in step with it. */
export function openLog(records: RunRecords, lookUp = protocolOf): RunLog {
  const contents = readJournal(records.journal);
  const log = new RunLog(records.journal, contents);
  let record = hooksOf(lookUp, log.state)?.recorder?.(records.folder);

  const follow = (events: Event[]): void => {
    try {
      for (const event of events) record?.(event);
    } catch (error) {
      // The journal is the truth, so the run goes on, and the next host catches these files up.
      record = undefined;
      const text = `The ${log.state.plan.protocol} record files are no longer kept: ${errorMessage(error)}`;
      queueMicrotask(() => warnIfPossible(log, text));
    }
  };
  follow(contents.events);
  log.subscribe(follow);
  log.record(...migrationOf(log.state));
  return log;
}

/** A protocol that no longer loads must still let its run be stopped or reloaded. Playing it reports the error. */
export function hooksOf(lookUp: ProtocolLookup, state: RunState): UnstableHooks | undefined {
  try {
    return lookUp(state).unstable;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

export function warnIfPossible(log: RunLog, text: string): void {
  try {
    log.record({ type: 'warning.raised', text });
  } catch {
    // A journal that cannot be written is reported by the next step, which stops the run.
  }
}
