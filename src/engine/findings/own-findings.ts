import type { Candidate, RecordedFinding } from '../vocabulary.ts';

/** The raiser of the findings that Enbanc makes itself. No role may have this name. */
export const ENBANC = 'enbanc';
/** The raiser of the operator's comments. No role may have this name either. */
export const OPERATOR = 'operator';

/** Whether a raiser is no reviewer. It takes a ruling from every reviewer to close the finding of such a one. */
export function isSupervisor(raiser: string): boolean {
  return raiser === ENBANC || raiser === OPERATOR;
}

/** What Enbanc found in a candidate, in the form that the ledger takes. */
export function ownFindingsOf({ evidence }: Candidate): RecordedFinding[] {
  return (evidence?.findings ?? []).map(({ kind: _kind, needsOperator: _needs, ...finding }) => ({
    ...finding,
    blocking: true,
    unverified: null,
    waived: false,
  }));
}
