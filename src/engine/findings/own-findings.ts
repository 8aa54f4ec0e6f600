import type { Candidate, RecordedFinding } from '../vocabulary.ts';

/** The raiser of the findings that Enbanc makes itself. No role may have this name. */
export const ENBANC = 'enbanc';

/** What Enbanc found in a candidate, in the form that the ledger takes. */
export function ownFindingsOf({ evidence }: Candidate): RecordedFinding[] {
  return (evidence?.findings ?? []).map(({ kind: _kind, needsOperator: _needs, ...finding }) => ({
    ...finding,
    blocking: true,
    unverified: null,
    waived: false,
  }));
}
