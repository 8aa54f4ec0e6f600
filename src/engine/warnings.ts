import { bestIteration, iterationRecord, liveIterations, redChecks } from './queries.ts';
import type { RunState } from './state.ts';
import type { Candidate, Decision } from './vocabulary.ts';

/** Smaller differences vanish when a score is shown. */
const NOTICEABLE = 0.005;

/** What the operator should know about an iteration, beside its scores. */
export function iterationWarnings(state: RunState, candidate: Candidate, decision: Decision): string[] {
  const reviews = [...iterationRecord(state, candidate.iteration).reviews];
  const excused = reviews.filter(([, review]) => review?.excused).map(([role]) => role);
  return [
    ...excused.map(
      (role) => `${role} objects only to waived findings, so its vote is not held against the work.`,
    ),
    ...progressWarnings(state, candidate, decision),
  ];
}

/** What an iteration's result looks like beside the earlier ones. */
function progressWarnings(state: RunState, candidate: Candidate, { score }: Decision): string[] {
  const earlier = liveIterations(state).filter(({ number, gate }) => number < candidate.iteration && gate);
  const twin = earlier.findLast((record) => record.candidate?.tree === candidate.tree);
  const best = bestIteration(earlier);
  const [twinScore, bestScore] = [twin, best].map((record) => record?.gate?.decision.score ?? null);
  const warnings: string[] = [];

  if (score !== null && typeof twinScore === 'number' && score > twinScore + NOTICEABLE) {
    warnings.push(
      `The score rose from ${twinScore.toFixed(2)} to ${score.toFixed(2)} on the unchanged files of iteration ${twin?.number}.`,
    );
  }
  if (!best?.candidate) return warnings;
  const [isRed, bestIsRed] = [candidate, best.candidate].map((each) => redChecks(each).length > 0);
  const worse = `This is worse than iteration ${best.number}, the best so far`;
  if (isRed && !bestIsRed) warnings.push(`${worse}, whose checks were green.`);
  else if (
    isRed === bestIsRed &&
    score !== null &&
    typeof bestScore === 'number' &&
    score < bestScore - NOTICEABLE
  ) {
    warnings.push(`${worse}: ${score.toFixed(2)} against ${bestScore.toFixed(2)}.`);
  }
  return warnings;
}
