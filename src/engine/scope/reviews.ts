import { fill } from '../../base/template.ts';
import { hearRulings } from '../gate/hear-rulings.ts';
import { wasSentBackEmpty } from '../gate/part-gate.ts';
import { hearSecondOpinions } from '../gate/second-opinion.ts';
import reviewPrompt from '../prompts/review.md';
import { ProtocolError } from '../protocol-error.ts';
import type { Candidate, Review } from '../run.ts';
import { iterationRecord, redChecks, reviewedKey } from '../state/queries.ts';
import type { IterationRecord } from '../state/state.ts';
import { diffView } from '../turn/brief/diff-view.ts';
import { checkViews, excerpt, fileList } from '../turn/brief/views.ts';
import type { Job, Prompt, ReviewOptions } from '../turn/job.ts';
import { reviewOfVerdict, type Verdict, verdictSchema } from '../turn/replies/verdict.ts';
import { takePosition, takeReview } from '../turn/review.ts';
import type { Candidate as Examined, Seat } from '../vocabulary.ts';
import { isPart, recorded } from './candidates.ts';
import { requireSeat, seatFor } from './forks.ts';
import type { Scope } from './scope.ts';
import { formView, inTurn, requirePrompt } from './turns.ts';

/** In characters. With the diff, it leaves a model with a small context room to read the files. */
const LONGEST_ACCOUNT = 60_000;

/** The reviews of all the seats of a role. A second opinion that the operator goes on without is left out. */
export async function reviewByAll(
  scope: Scope,
  role: string,
  candidate: Candidate,
  prompt: Prompt,
  how: ReviewOptions,
): Promise<Review<unknown>[]> {
  const { kind, stage } = requireSeat(scope, role);
  if (!isWorthJudging(scope, candidate)) return [];
  const planned = scope.play.execution.state.plan.seats.filter((seat) => seat.like === role);
  const isWhole = candidate.key === scope.play.iterations.latest?.candidateKey;
  const added = (isWhole ? secondOpinionsIn(scope, stage) : []).filter((seat) => seat.kind === kind);
  const reviews = await Promise.all([
    ...[role, ...planned.map((seat) => seat.role)].map((seat) =>
      reviewBy(scope, seat, candidate, prompt, how),
    ),
    ...added.map((seat) => reviewBy(scope, seat.role, candidate, prompt, { ...how, maySkip: true })),
  ]);
  return reviews.filter((review) => review !== null);
}

export async function reviewBy(
  scope: Scope,
  role: string,
  candidate: Candidate,
  prompt: Prompt,
  how: ReviewOptions & { maySkip?: boolean },
): Promise<Review<unknown> | null> {
  const { execution, passes } = scope.play;
  const subject = recorded(scope, candidate);
  if (requireSeat(scope, role).part === 'author') {
    throw new ProtocolError(`${role} is an author, and cannot review. Use a role that has "judges: true".`);
  }
  const job: Job = {
    ...how,
    job: how.job ?? 'review',
    rulesOn: how.rulesOn && byRole(scope, how.rulesOn),
    brief: briefOf(scope, subject, prompt, how),
    reply: how.reply ?? (how.toReview ? undefined : verdictSchema),
    toReview: how.toReview ?? ((reply) => reviewOfVerdict(reply as Verdict)),
  };
  if (how.mayWrite && scope.fork)
    throw new ProtocolError('In a fork, a review runs in a copy. Leave out "mayWrite".');

  const { name, ready } = seatFor(scope, role);
  await ready;
  const { review, kept } = await inTurn(scope, name, () =>
    takeReview(execution, name, subject, job, how.maySkip),
  );
  passes.excuse(kept);
  return review && { ...review, candidate: reviewedKey(candidate.key) };
}

export function panelOf(scope: Scope, stage: string): Seat[] {
  const planned = scope.play.execution.state.plan.seats.filter((seat) => seat.stage === stage);
  return structuredClone([...planned, ...secondOpinionsIn(scope, stage)]);
}

export async function secondOpinionsOn(
  scope: Scope,
  candidate: Candidate,
): Promise<Pick<Review, 'role' | 'passed'>[]> {
  const examined = recorded(scope, candidate);
  const record = candidate.key === scope.play.iterations.latest?.candidateKey ? recordAtGate(scope) : null;
  if (!record) return [];
  if (!record.gate) await hearSecondOpinions(scope.play.execution, examined, scope.task);
  return record.secondOpinions.flatMap(({ role }) => {
    const review = record.reviews.get(role);
    return review ? { role, passed: review.vote === 'pass' || review.excused } : [];
  });
}

/** Whether a review could change the gate, or the operator wants one all the same. A red check has decided it. */
export function isWorthJudging(scope: Scope, candidate: Candidate): boolean {
  const examined = recorded(scope, candidate);
  // Whoever asks for a review wants all that is wrong with the change, and not only the red check.
  if (examined.isExisting) return !examined.empty;
  if (isPart(examined) && wasSentBackEmpty(scope.play.execution.state, examined)) return false;
  if (redChecks(examined).length === 0) return true;
  const record = candidate.key === scope.play.iterations.latest?.candidateKey ? recordAtGate(scope) : null;
  return Boolean(
    record && (record.isConvened || record.secondOpinions.length > 0 || record.reviews.size > 0),
  );
}

export async function hearRulingsIn(
  scope: Scope,
  role: string,
  candidate: Candidate,
  how: Required<Pick<ReviewOptions, 'job' | 'rulesOn'>>,
): Promise<void> {
  const subject = recorded(scope, candidate);
  const { name, ready } = seatFor(scope, role);
  await ready;
  const job = { ...how, rulesOn: byRole(scope, how.rulesOn), task: scope.task };
  await inTurn(scope, name, () => hearRulings(scope.play.execution, name, subject, job));
}

/** In a fork, findings are raised by its own seats, which the protocol knows by their roles. */
function byRole({ fork }: Scope, test: (raiser: string) => boolean): (raiser: string) => boolean {
  return (raiser) => test([...(fork?.seats ?? [])].find(([, { name }]) => name === raiser)?.[0] ?? raiser);
}

export async function positionOf(
  scope: Scope,
  role: string,
  candidate: Candidate,
  prompt: Prompt,
): Promise<string | null> {
  requirePrompt(prompt);
  const subject = recorded(scope, candidate);
  const { name, ready } = seatFor(scope, role);
  await ready;
  const brief = typeof prompt === 'string' ? () => prompt : prompt;
  return inTurn(scope, name, () => takePosition(scope.play.execution, name, subject, brief));
}

function secondOpinionsIn(scope: Scope, stage: string): Seat[] {
  const added = recordAtGate(scope)?.secondOpinions.filter((seat) => seat.stage === stage) ?? [];
  scope.secondOpinions = Math.max(scope.secondOpinions, added.length);
  return added;
}

/** The operator asks for more reviews at a gate, so those are of an iteration's last candidate and of no earlier one. */
function recordAtGate({ play, fork }: Scope): IterationRecord | null {
  const { latest } = play.iterations;
  if (fork || !latest?.candidateKey) return null;
  const record = iterationRecord(play.execution.state, latest.number);
  return record.candidateKey === reviewedKey(latest.candidateKey) ? record : null;
}

function briefOf(
  { task, play, fork }: Scope,
  subject: Examined,
  prompt: Prompt,
  how: ReviewOptions,
): Job['brief'] {
  requirePrompt(prompt);
  if (typeof prompt === 'function') return prompt;
  // An author's account makes a reviewer find fewer faults, so it is shown only where it is the work.
  const account = subject.empty || subject.isDesign ? (fork ?? play.iterations).lastAuthor?.reply : null;
  return ({ diff }) =>
    fill(reviewPrompt, {
      prompt: prompt.trim(),
      task: task.trim(),
      files: fileList(subject.files),
      checks: checkViews(subject),
      diff: diffView(diff),
      account: account && excerpt(account, LONGEST_ACCOUNT).text,
      form: formView(how.reply),
      isVerdict: !how.reply && !how.toReview,
    });
}
