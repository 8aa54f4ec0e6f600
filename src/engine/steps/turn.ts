import type { z } from 'zod';
import type { Pass } from '../pass.ts';
import { iterationRecord, seatOf } from '../queries.ts';
import type { Candidate, Review } from '../vocabulary.ts';
import { raise } from './ask.ts';
import { type Assignment, attempt } from './attempt.ts';
import { baseOf } from './baseline.ts';
import { clearance } from './clearance.ts';
import { failureQuestion, nextMove } from './setbacks.ts';

export interface WorkJob {
  job: string;
  brief: string;
}

export interface ReviewJob<Reply> {
  job: string;
  /** Called only if the turn has to run, with the candidate's diff. */
  brief(diff: string): string;
  schema: z.ZodType<Reply>;
  /** The reply as screens and reports show it. */
  toReview(reply: Reply): Review;
  /** Whether the operator may go on without the seat when it fails. */
  dispensable: boolean;
}

export interface Reviewed<Reply> {
  reply: Reply;
  /** It objects to nothing but waived findings, so its vote must not count against the work. */
  excused: boolean;
}

export function takeWork(
  pass: Pass,
  iteration: number,
  role: string,
  { job, brief }: WorkJob,
): Promise<string> {
  const key = `${iteration}/${role}/${job}`;
  return takeTurn(pass, {
    key,
    unit: { key, label: role },
    iteration,
    role,
    job,
    brief: async () => brief,
    review: null,
  });
}

export async function takeReview<Reply>(
  pass: Pass,
  role: string,
  candidate: Candidate,
  { job, brief, ...review }: ReviewJob<Reply>,
): Promise<Reviewed<Reply> | null> {
  const { iteration, tree } = candidate;
  const { stage } = seatOf(pass.state, role);
  const scope = `${iteration}/${tree.slice(0, 12)}`;
  const reply = await takeTurn<Reply | null>(pass, {
    key: `${scope}/${role}/${job}`,
    unit: { key: `${scope}/${stage}`, label: stage },
    iteration,
    role,
    job,
    brief: async () => brief(await pass.ports.workspace.diff(baseOf(pass.state).tree, tree)),
    review: { ...review, candidate },
  });
  const recorded = iterationRecord(pass.state, iteration).reviews.get(role);
  return reply === null ? null : { reply, excused: recorded?.excused ?? false };
}

/** Every round reads the state afresh, so a resumed run picks up exactly where the last host was. */
async function takeTurn<Result>(pass: Pass, assignment: Assignment): Promise<Result> {
  const { state } = pass;
  for (;;) {
    const finished = pass.finished<Result>(assignment.key);
    if (finished) return finished.result;

    const setbacks = state.setbacks.get(assignment.key) ?? [];
    const [fallback] = seatOf(state, assignment.role).fallback;
    if (fallback && setbacks.at(-1)?.failure?.kind === 'rate-limit') {
      pass.record({ type: 'role.fell-back', role: assignment.role, ...fallback });
      continue;
    }
    const move = nextMove(setbacks);
    if (move.kind === 'ask') {
      await raise(pass, failureQuestion(move.turn, assignment.review?.dispensable ?? false));
      continue;
    }
    if (move.kind === 'wait') await waitOut(pass, assignment.key, move.until);
    await clearance(pass, assignment.unit);
    await pass.effect(() => attempt(pass, assignment));
  }
}

/** Waits for a rate limit to lift, or for the operator to retry or reassign the role. */
async function waitOut(pass: Pass, key: string, until: number): Promise<void> {
  const lifted = new AbortController();
  const timer = setTimeout(() => lifted.abort(), until - Date.now());
  try {
    await pass.log.until((state) => !state.setbacks.has(key), AbortSignal.any([pass.signal, lifted.signal]));
  } catch {
    pass.signal.throwIfAborted();
  } finally {
    clearTimeout(timer);
  }
}
