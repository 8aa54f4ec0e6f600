import { iterationRecord } from '../queries.ts';
import type { RunState } from '../state.ts';
import { openBlockers, raisedIn } from './ledger.ts';

/**
 * The reviewers of this iteration who should review again, because they counted a finding that is now waived.
 * One who holds another blocker is left out: its review could not pass, and that blocker must stay.
 */
export function unawareOfWaivers(state: RunState, alsoWaived?: string): string[] {
  const { subject, reviews } = iterationRecord(state, state.iteration);
  const isWaived = (id: string): boolean => id === alsoWaived || state.waivers.has(id);
  const holders = (subject ? openBlockers(state, subject) : [])
    .filter(({ finding }) => !isWaived(finding.id))
    .flatMap((entry) => entry.holders);
  const raised = raisedIn(iterationRecord(state, state.iteration))
    .filter(({ finding }) => isWaived(finding.id) && !finding.waived)
    .map(({ role }) => role);
  const upheld = [...reviews]
    .filter(([, review]) => review?.rulings?.some(({ id, stands }) => stands && isWaived(id)))
    .map(([role]) => role);
  return [...new Set([...raised, ...upheld])].filter((role) => !holders.includes(role));
}
