import { type Decision, prose, type Review, type ReviewSummary, type Seat } from 'enbanc';
import type { JudgeType } from '../tribunal/jury.ts';
import { type Verdict, verdictReview } from '../tribunal/replies.ts';
import type { Rubric } from '../tribunal/rubric.ts';
import type { Ballot } from '../tribunal/rules/decision.ts';
import { missedBound } from '../tribunal/rules/explanation.ts';

export interface Pool {
  decision: Decision;
  /** For the actor's brief. */
  ballots: Ballot[];
}

/**
 * Findings are pooled and not voted on: one blocker is enough. Reviewers find different faults, so those that a
 * majority agrees on are about half of those that they find together. `skipped` are files that every judge skipped.
 */
export function pool(
  given: { seat: Seat; review: Review<Verdict | null> | null }[],
  skipped: string[],
  warnings: string[],
): Pool {
  const findings = new Map(
    given.flatMap(({ review }) => review?.findings ?? []).map((each) => [each.id, each]),
  );
  const blockers = new Set(
    given.flatMap(({ review }) => review?.findings ?? []).flatMap(({ id, blocking }) => (blocking ? id : [])),
  );
  const minor = findings.size - blockers.size;
  const counts = [
    blockers.size === 0 ? 'no blocking finding' : prose.counted(blockers.size, 'blocking finding'),
    ...(minor > 0 ? [`${minor} minor`] : []),
  ];
  const isUnread = given.length === 0 || skipped.length > 0 || given.every(({ review }) => !review);
  const reason = blockers.size > 0 ? 'open_findings' : isUnread ? 'not_reviewed' : null;
  return {
    decision: {
      passed: reason === null,
      reason,
      explanation:
        reason === 'not_reviewed'
          ? `nobody reviewed ${prose.listed(skipped) || 'the change'}`
          : counts.join(', '),
      warnings,
    },
    ballots: given.map(({ seat, review }) => ({
      role: seat.role,
      judgeType: seat.kind as JudgeType,
      verdict: review?.reply ?? null,
    })),
  };
}

/** A refusal or a score under its bound counts though it names no blocker, so it becomes one. */
export function withReasonToBlock(rubric: Rubric, verdict: Verdict): ReviewSummary {
  const review = verdictReview(verdict);
  const missed = missedBound(rubric, verdict);
  if ((verdict.passed && !missed) || review.findings.some(({ blocking }) => blocking)) return review;
  const text = [
    missed ? `The judge's ${missed}.` : 'The judge refuses the change.',
    verdict.feedback_summary,
  ].join(' ');
  return { ...review, vote: 'fail', findings: [...review.findings, { text: text.trim(), blocking: true }] };
}
