import { existsSync } from 'node:fs';
import { errorMessage } from '../../base/errors.ts';
import { removeIfEmpty } from '../../workspace/folders.ts';
import { tryLock } from '../lock.ts';
import { workFolders } from '../work-home.ts';
import { isKept, isRemovable } from './item.ts';
import type { Listing } from './listing.ts';
import { keptLive, surveyIdleRun } from './survey.ts';

/**
 * Removes what was listed and can still go, and returns what did. The user may have taken long to answer, so
 * the run is surveyed again, under its lock.
 */
export async function removeListed(listing: Listing): Promise<Listing> {
  const { records } = listing;
  if (listing.remove.length === 0) return listing;
  const outcome: Listing = { records, remove: [], keep: [], failure: null };
  if (!existsSync(records.journal)) return outcome;
  const lock = tryLock(records.lock, { run: records.id, socket: null });
  if (lock === null) return { ...outcome, keep: [keptLive(records)] };
  const emptied = workFolders(records);
  try {
    const items = await surveyIdleRun(records);
    outcome.keep = items.filter(isKept);
    for (const item of items.filter(isRemovable)) {
      const approved = listing.remove.find(({ kind, where }) => kind === item.kind && where === item.where);
      if (!approved) continue;
      await item.remove();
      outcome.remove.push(approved);
    }
  } catch (error) {
    outcome.failure = errorMessage(error);
  } finally {
    await removeIfEmpty(emptied);
    lock.release();
  }
  return outcome;
}
