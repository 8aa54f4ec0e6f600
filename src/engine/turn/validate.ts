import { type CheckedReview, enter, verifyCitations } from '../findings/record.ts';
import { matchRulings } from '../findings/rulings.ts';
import type { TurnReport } from '../ports.ts';
import { asJournalled } from '../protocol-error.ts';
import type { Execution } from '../scope/execution.ts';
import { worldOf } from '../scope/world.ts';
import { type Failure, type Ruling, turnFactsSchema } from '../vocabulary.ts';
import type { Assignment, BegunTurn } from './assignment.ts';
import { Complaint } from './job.ts';
import { type ReadResult, readResult } from './replies/read-result.ts';
import { alteration, ungrounded } from './review-faults.ts';

/** Journals how a turn ended, even if the execution was aborted meanwhile: the turn has been paid for. */
export async function conclude(
  execution: Execution,
  assignment: Assignment,
  begun: BegunTurn,
  report: TurnReport,
): Promise<void> {
  const { turn, seat } = begun;
  const ended = { turn: turn.number, role: seat.role, ...turnFactsSchema.parse(report) };
  const reply = await replyOf(execution, assignment, begun, report);
  const { review = null, failure: fault } = reply.failure
    ? asFinding(execution, assignment, reply.failure)
    : await reviewOf(execution, assignment, begun, reply);

  const failure = fault ?? overtaken(execution);
  if (failure) execution.log.record({ type: 'turn.failed', ...ended, failure });
  else {
    execution.log.record({
      type: 'turn.finished',
      ...ended,
      result: asJournalled(reply.result, `The reply of ${seat.role}`),
      review: review && enter(review, execution.state, turn.subject),
    });
  }
}

/** A headless review waits for nobody, so a reviewer that asks for a person blocks the change with that. */
function asFinding(
  { ports }: Execution,
  { subject, job }: Assignment,
  failure: Failure,
): { review?: CheckedReview; failure: Failure | null } {
  const isUnattended = subject?.isExisting && job.toReview && ports.audience() === 'headless';
  if (failure.kind !== 'blocked' || !isUnattended) return { failure };
  const text = `The reviewer could not judge the change: ${failure.message}`;
  const findings = [{ text, blocking: true, unverified: null }];
  return {
    review: { vote: 'fail', score: null, scores: {}, summary: text, findings, part: job.part },
    failure: null,
  };
}

async function reviewOf(
  execution: Execution,
  { subject, job }: Assignment,
  { turn, seat, cwd }: BegunTurn,
  reply: { result: unknown; rulings?: Ruling[] },
): Promise<{ review?: CheckedReview; failure: Failure | null }> {
  if (!job.toReview || !subject) return { failure: null };
  const citations = job.citations?.(reply.result);
  const failure = citations
    ? await ungrounded(execution, { seat, cwd, candidate: subject }, citations)
    : null;
  if (failure) return { failure };

  const review = job.toReview(reply.result);
  const written = seat.part === 'reviewer' ? (review.rulings ?? reply.rulings ?? []) : [];
  const { rulings, problem } = matchRulings(execution.state, turn.shown ?? [], written);
  if (problem) return { failure: { kind: 'invalid-result', message: problem, lastLines: [] } };
  const checked = await verifyCitations(execution, review, subject, cwd);
  return { review: { ...checked, rulings, overrules: job.overrules, part: job.part }, failure: null };
}

async function replyOf(
  execution: Execution,
  { job, place, subject, worktree }: Assignment,
  { seat, cwd }: BegunTurn,
  report: TurnReport,
): Promise<ReadResult> {
  const read = report.failure ? report : readResult(report.result, job.reply ?? null);
  if (read.failure) return read;
  const isInCopy = job.toReview && subject && place === 'copy';
  const failure = isInCopy ? await alteration(execution, { seat, cwd, candidate: subject }) : null;
  if (failure) return { result: null, failure };
  const undelivered = worktree ? await execution.ports.workspace.worktrees.undelivered(worktree) : [];
  if (undelivered.length > 0) {
    const message = undelivered
      .map(({ summary, detail }) => `Not all of the work can be delivered: ${summary}. ${detail}`)
      .join('\n');
    return { result: null, failure: { kind: 'invalid-result', message, lastLines: [] } };
  }
  if (!job.collect) return read;
  try {
    return { ...read, result: await job.collect(read.result, worldOf(execution, worktree)) };
  } catch (error) {
    if (!(error instanceof Complaint)) throw error;
    return { result: null, failure: { kind: 'invalid-result', message: error.message, lastLines: [] } };
  }
}

/** A result that arrives after a rewind belongs to work that has been set aside. */
function overtaken({ state }: Execution): Failure | null {
  if (state.controls.restoring === null) return null;
  return { kind: 'interrupted', message: 'The run was rewound.', lastLines: [] };
}
