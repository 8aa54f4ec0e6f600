import type { z } from 'zod';
import type { Pass } from '../pass.ts';
import { iterationRecord, seatOf } from '../queries.ts';
import type { Candidate, Citation, Review } from '../vocabulary.ts';
import type { Assignment, Brief } from './attempt.ts';
import { confined } from './confinement.ts';
import { takeTurn } from './turn.ts';

export interface WorkJob {
  job: string;
  brief: Brief;
  /** Skills for this turn, beside those of the seat. */
  skills?: string[];
}

export interface ProduceJob<Reply> extends WorkJob {
  schema: z.ZodType<Reply>;
  /** Files and folders, from the root. A change to anything else is put to the operator. */
  mayWrite: string[];
}

export interface ReviewJob<Reply> extends WorkJob {
  schema: z.ZodType<Reply>;
  /** The reply as screens and reports show it. */
  toReview(reply: Reply): Review;
  /** Where given, a review goes back unless one of these is in the candidate. */
  citations?(reply: Reply): Citation[];
  /** Whether the operator may go on without the seat when it fails. */
  dispensable: boolean;
}

export interface Reviewed<Reply> {
  reply: Reply;
  /** It objects to nothing but waived findings, so its vote must not count against the work. */
  excused: boolean;
}

export function takeWork(pass: Pass, iteration: number, role: string, job: WorkJob): Promise<string> {
  return takeTurn(pass, inCheckout(iteration, role, job));
}

export function takeProduction<Reply>(
  pass: Pass,
  iteration: number,
  role: string,
  job: ProduceJob<Reply>,
): Promise<Reply> {
  const assignment = { ...inCheckout(iteration, role, job), schema: job.schema };
  return confined(pass, assignment, job.mayWrite, () => takeTurn<Reply>(pass, assignment));
}

export async function takeReview<Reply>(
  pass: Pass,
  role: string,
  candidate: Candidate,
  job: ReviewJob<Reply>,
): Promise<Reviewed<Reply> | null> {
  const { stage } = seatOf(pass.state, role);
  const reply = await takeTurn<Reply | null>(pass, {
    ...onCandidate(candidate, role, job, stage),
    schema: job.schema,
    review: job,
    whenFailed: job.dispensable ? 'offer-to-skip' : 'ask',
  });
  const recorded = iterationRecord(pass.state, candidate.iteration).reviews.get(role);
  return reply === null ? null : { reply, excused: recorded?.excused ?? false };
}

/** A role's view, for an escalation. The operator decides with or without it, so a failure is no question. */
export function takePosition(
  pass: Pass,
  role: string,
  candidate: Candidate,
  brief: Brief,
): Promise<string | null> {
  const assignment = onCandidate(candidate, role, { job: 'position', brief }, 'positions');
  // An author speaks from the checkout, which is where its conversation lives.
  const copyOf = seatOf(pass.state, role).part === 'author' ? null : candidate;
  return takeTurn(pass, { ...assignment, copyOf, access: 'read', whenFailed: 'skip' });
}

function inCheckout(iteration: number, role: string, { job, brief, skills = [] }: WorkJob): Assignment {
  const key = `${iteration}/${role}/${job}`;
  return {
    key,
    unit: { key, label: role },
    iteration,
    role,
    job,
    brief,
    skills,
    copyOf: null,
    schema: null,
    whenFailed: 'ask',
  };
}

/** Turns of one `group` are released by one step. */
function onCandidate(candidate: Candidate, role: string, job: WorkJob, group: string): Assignment {
  const scope = `${candidate.iteration}/${candidate.tree.slice(0, 12)}`;
  return {
    ...inCheckout(candidate.iteration, role, job),
    key: `${scope}/${role}/${job.job}`,
    unit: { key: `${scope}/${group}`, label: group },
    copyOf: candidate,
  };
}
