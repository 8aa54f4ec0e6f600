import type { Pass } from '../pass.ts';
import type { Candidate, RecordedReview, Review } from '../vocabulary.ts';
import { type CheckedFinding, verifyCitation } from './citations.ts';
import { identify, type KnownFindings } from './identity.ts';

export type CheckedReview = Omit<Review, 'findings'> & { findings: CheckedFinding[] };

export async function verifyCitations(
  pass: Pass,
  review: Review,
  candidate: Candidate,
  cwd: string,
): Promise<CheckedReview> {
  const standpoint = { cwd, subfolder: pass.state.plan.repository.subfolder };
  const findings: CheckedFinding[] = [];
  for (const finding of review.findings) {
    findings.push(await verifyCitation(finding, candidate, standpoint, pass.ports.workspace));
  }
  return { ...review, findings };
}

/** Enters a review in the ledger. Journal it before anything is awaited, or two judges could take one id. */
export function enter(review: CheckedReview, known: KnownFindings): RecordedReview {
  const findings = identify(review.findings, known).map((finding) => ({
    ...finding,
    waived: known.waivers.has(finding.id),
  }));
  const blocking = findings.filter((finding) => finding.blocking);
  const excused = review.vote === 'fail' && blocking.length > 0 && blocking.every(({ waived }) => waived);
  return { ...review, findings, excused };
}
