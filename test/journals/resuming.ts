import { builtInNamed } from '../../src/api/built-in.ts';
import { dryReplay } from '../../src/engine/dry-replay.ts';
import { JOURNAL_VERSION } from '../../src/engine/journal/events.ts';
import { fold } from '../../src/engine/state/fold/index.ts';
import { migrationOf } from '../../src/runs/migration/migrate.ts';

/**
 * Cuts a journal off after each of its writes, migrates it, and replays its protocol. A finished step that the protocol
 * does not come to would be done and paid for again.
 */
export async function faultsOnResuming(events) {
  const faults = [];
  for (const [index, last] of events.entries()) {
    // The events of one write have one time.
    if (events[index + 1]?.at === last.at) continue;
    const stored = structuredClone(events.slice(0, index + 1));
    const state = fold(stored);
    const migration = migrationOf(state).map((body) => ({
      ...last,
      v: JOURNAL_VERSION,
      seq: last.seq + 1,
      ...body,
    }));
    const renamed = migration[0]?.keys ?? {};
    const lapsed = [...state.steps].filter(([, step]) => step.mayLapse).map(([key]) => renamed[key] ?? key);
    try {
      const missed = [...(await dryReplay([...stored, ...migration], builtInNamed)).keys()];
      const redone = missed.filter((key) => !lapsed.includes(key));
      if (redone.length > 0)
        faults.push(`after event ${last.seq}, it misses ${redone.slice(0, 3).join(', ')}`);
    } catch (error) {
      faults.push(`after event ${last.seq}, it throws ${error.stack}`);
    }
  }
  return faults;
}
