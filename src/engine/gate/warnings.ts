import { citeFinding, raisedIn } from '../findings/ledger.ts';
import { bestIteration, iterationRecord, liveIterations, redChecks } from '../state/queries.ts';
import type { IterationRecord, RunState } from '../state/state.ts';
import type { Candidate, Decision, Review } from '../vocabulary.ts';

/** Smaller differences vanish when a score is shown. */
const NOTICEABLE = 0.005;

/** What the operator should know about an iteration, beside its scores. */
export function iterationWarnings(state: RunState, candidate: Candidate, decision: Decision): string[] {
  const reviews = [...iterationRecord(state, candidate.iteration).reviews];
  const aboutVotes = reviews.flatMap(([role, review]) => {
    if (review?.excused) {
      return `${role} objects only to waived findings, so its vote is not held against the work.`;
    }
    return decision.passed && review?.vote === 'fail'
      ? `${role} refused, and was outvoted: ${review.summary}`
      : [];
  });
  return [
    ...candidate.warnings,
    ...aboutVotes,
    ...changesOfMind(state, candidate),
    ...recurrences(state, candidate),
    ...progressWarnings(state, candidate, decision),
  ];
}

/** Work that goes in circles, and checks that differ on the same files. The author is told of these too. */
export function recurrences(state: RunState, candidate: Candidate): string[] {
  const earlier = liveIterations(state).filter(({ number }) => number < candidate.iteration);
  const twins = earlier.filter((record) => record.candidate?.tree === candidate.tree);
  const left = earlier.findLast((record) => record.candidate && !twins.includes(record));
  const origin = twins.findLast(({ number, gate }) => !gate?.passed && number < (left?.number ?? 0));
  const circles = origin && !candidate.isDesign ? [circleAt(origin, candidate)] : [];

  const flaky = candidate.checks.flatMap(({ command, passed }) => {
    const other = twins.findLast((twin) =>
      twin.candidate?.checks.some((check) => check.command === command && check.passed !== passed),
    );
    const [then, now] = passed ? ['red', 'green'] : ['green', 'red'];
    return other
      ? `${command} was ${then} in iteration ${other.number} and is ${now} in iteration ${candidate.iteration}, on the same files. It may be flaky.`
      : [];
  });
  return [...circles, ...flaky];
}

function circleAt(origin: IterationRecord, { iteration }: Candidate): string {
  const [blocker] = raisedIn(origin).filter(({ finding }) => finding.blocking);
  const why = blocker ? citeFinding(blocker.finding) : origin.gate?.decision.explanation;
  return `The work goes in circles: iteration ${iteration} has the files of iteration ${origin.number}, which came back for ${why}`;
}

/** Asking a judge again until it approves must leave a trace. */
function changesOfMind({ turns, steps, waivers }: RunState, { iteration }: Candidate): string[] {
  if ([...waivers.values()].some((waiver) => waiver.iteration === iteration)) return [];
  const given = turns.filter((turn) => turn.iteration === iteration && turn.review?.vote);
  return given.flatMap(({ key, role, review }) => {
    const standing = steps.get(key)?.turn?.review;
    if (!review || !standing) return [];
    const isKinder =
      (review.vote === 'fail' && standing.vote === 'pass') ||
      (standing.score ?? 0) > (review.score ?? 0) + NOTICEABLE;
    return isKinder
      ? `${role} went from ${stance(review)} to ${stance(standing)} on unchanged files, when asked again.`
      : [];
  });
}

function stance({ vote, score }: Review): string {
  return score === null ? `${vote}` : `${vote} ${score.toFixed(2)}`;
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
