import { iterationRecord } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import { openBlockers, raisedIn } from './ledger.ts';

/**
 * The reviewers of this iteration who should review again, because they counted a finding that is now waived.
 * A minor one is not worth the turn of a reviewer who still holds a blocker.
 */
export function unawareOfWaivers(state: RunState, alsoWaived?: string): string[] {
  const record = iterationRecord(state, state.iteration);
  const isWaived = (id: string): boolean => id === alsoWaived || state.waivers.has(id);
  const objectors = (record.subject ? openBlockers(state, record.subject) : []).flatMap(
    ({ holders }) => holders,
  );
  const raised = raisedIn(record)
    .filter(({ finding }) => isWaived(finding.id) && !finding.waived)
    .filter(({ role, finding }) => finding.blocking || !objectors.includes(role))
    .map(({ role }) => role);
  const upheld = [...record.reviews]
    .filter(([, review]) => review?.rulings?.some(({ id, stands }) => stands && isWaived(id)))
    .map(([role]) => role);
  return [...new Set([...raised, ...upheld])];
}
