import {
  type Candidate,
  type ChangedFile,
  Complaint,
  type Prompt,
  type Review,
  type TurnOptions,
} from 'enbanc';
import { rollBackIfAsked } from './actions.ts';
import { boardOf } from './board.ts';
import * as briefs from './briefs.ts';
import type { Hearing, Round } from './cycle.ts';
import type { Result } from './decision.ts';
import { artifactFault, closerMayWrite, reviewerMayWrite } from './documents.ts';
import { type Instruction, instruct, reasonsToFix } from './instructions.ts';
import { type Action, REPLIES, type Reply, toReview } from './replies.ts';

export function implement(round: Round): Promise<Reply<'request'>> {
  const { task, message } = round.cycle.handover;
  const instruction = instruct('implement', message, task ? [`The task is in ${task}.`] : []);
  return round.iteration.work('worker', begin(round, 'request', briefs.implement(round), instruction));
}

export function fix(round: Round, last: Hearing): Promise<Reply<'fix'>> {
  const instruction = instruct('fix', last.result.reply.message, reasonsToFix(last));
  return round.iteration.work('worker', begin(round, 'fix', briefs.fix(round, last), instruction));
}

/** The request after a fix that came without one. */
export function sendBack(round: Round, last: Hearing, message?: string): Promise<Reply<'request'>> {
  const job = begin(round, 'request', briefs.sendBack(round, last), instruct('request', message));
  return round.iteration.work('worker', job);
}

/** It has no vote, yet it is a review: if it changes the work, it is void. */
export async function verify(
  round: Round,
  candidate: Candidate,
  request: Reply<'request'>,
  files: ChangedFile[],
): Promise<Reply<'verify'>> {
  const { cycle, iteration } = round;
  const instruction = instruct('verify', request.message, [`The request is ${request.artifact}.`]);
  const reviewed = await iteration.review('reviewer', candidate, {
    ...begin(round, 'verify', briefs.verify(round, candidate, request, files), instruction),
    mayWrite: reviewerMayWrite(cycle.settings.docs),
    toReview: ({ message = '' }) => ({ vote: null, score: null, scores: {}, summary: message, findings: [] }),
    rulesOn: () => false,
    dispensable: false,
  });
  return given(reviewed).reply;
}

export async function result(
  round: Round,
  candidate: Candidate,
  request: Reply<'request'>,
  message?: string,
): Promise<Result> {
  const brief = briefs.result(round, candidate, request, message);
  const reviewed = await round.iteration.review('reviewer', candidate, {
    ...begin(round, 'result', brief, instruct('result', message)),
    mayWrite: reviewerMayWrite(round.cycle.settings.docs),
    toReview,
    dispensable: false,
  });
  return given(reviewed);
}

export function close(round: Round, hearing: Hearing): Promise<Reply<'close'>> {
  const instruction = instruct('close', hearing.result.reply.message);
  return round.iteration.work('reviewer', {
    ...begin(round, 'close', briefs.close(round, hearing), instruction),
    mayWrite: closerMayWrite(round.cycle.settings.docs),
  });
}

/** Moves the board on, and makes the action's job: a brief for an agent, and an instruction for a client. */
function begin<Name extends Action>(
  { cycle, documents }: Round,
  action: Name,
  brief: Prompt,
  instruction: Instruction,
): TurnOptions<Reply<Name>> {
  cycle.run.show(boardOf(cycle, action));
  const { request, review, nextTask } = documents;
  const artifact = { request, fix: request, verify: '', result: review, close: nextTask }[action];
  return {
    job: action,
    group: action,
    brief,
    instruction,
    schema: REPLIES[action],
    env: { TRIAD_CYCLE: String(cycle.number), TRIAD_ARTIFACT: artifact },
    prepare: (world) =>
      rollBackIfAsked(world, action === 'request' || action === 'fix' ? 'worker' : 'reviewer'),
    collect(reply, { folder }) {
      const fault =
        'artifact' in reply && reply.artifact !== undefined && artifactFault(folder, reply.artifact);
      if (fault) throw new Complaint(fault);
      return reply;
    },
  };
}

function given<Value>(reviewed: Review<Value> | null): Review<Value> {
  if (!reviewed) throw new Error('Triad cannot go on without its reviewer.');
  return reviewed;
}
