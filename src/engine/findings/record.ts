import type { Execution } from '../scope/execution.ts';
import type { RunState } from '../state/state.ts';
import type { Candidate, RecordedReview, Review } from '../vocabulary.ts';
import { type CheckedFinding, verifyCitation } from './citations.ts';
import { identify } from './identity.ts';
import type { Subject } from './subject.ts';

export type CheckedReview = Omit<RecordedReview, 'findings' | 'excused'> & { findings: CheckedFinding[] };

export async function verifyCitations(
  execution: Execution,
  review: Review,
  candidate: Candidate,
  cwd: string,
): Promise<CheckedReview> {
  const standpoint = { cwd, subfolder: execution.state.plan.repository.subfolder };
  const findings: CheckedFinding[] = [];
  for (const finding of review.findings) {
    findings.push(await verifyCitation(finding, candidate, standpoint, execution.ports.workspace));
  }
  return { ...review, findings };
}

/** Enters a review in the ledger. Journal it before anything is awaited, or two judges could take one id. */
export function enter(review: CheckedReview, known: RunState, subject: Subject | null): RecordedReview {
  // Rival forks often have the same fault, and each must answer for its own.
  const isInSameWork = (id: string): boolean => {
    const other = known.foundIn.get(id);
    return known.waivers.has(id) || !(other?.isApart || subject?.isApart) || other?.part === subject?.part;
  };
  const findings = identify(review.findings, known, isInSameWork).map((finding) => ({
    ...finding,
    waived: known.waivers.has(finding.id),
  }));
  // A finding may have been waived while the review was being written.
  const rulings = review.rulings?.filter(({ id }) => !known.waivers.has(id));
  const blocking = findings.filter((finding) => finding.blocking);
  const isAllWaived = blocking.length > 0 && blocking.every(({ waived }) => waived);
  const excused = review.vote === 'fail' && isAllWaived && !rulings?.some(({ stands }) => stands);
  return { ...review, findings, rulings, excused };
}
