import { type Candidate, type ChangedFile, Complaint, type TurnOptions } from 'enbanc';
import { rollBackIfAsked } from './actions.ts';
import { showStep } from './board.ts';
import * as briefs from './briefs.ts';
import type { JudgedRound, OpenRound } from './cycle.ts';
import type { Result } from './decision.ts';
import { artifactFault, isClosingDocument, isMarkdownIn, reviewerMayWrite } from './documents.ts';
import { type Instruction, instruct, reasonsToFix } from './instructions.ts';
import { type Action, REPLIES, type Reply, toReview } from './replies.ts';
import { roleFor } from './state.ts';

export function implement(open: OpenRound): Promise<Reply<'request'>> {
  const { task, message } = open.cycle.handover;
  const instruction = instruct('implement', message, task ? [`The task is in ${task}.`] : []);
  return open.round.turn('worker', briefs.implement(open), begin(open, 'request', instruction));
}

export function fix(open: OpenRound, last: JudgedRound): Promise<Reply<'fix'>> {
  const instruction = instruct('fix', last.result.reply.message, reasonsToFix(last));
  return open.round.turn('worker', briefs.fix(open, last), begin(open, 'fix', instruction));
}

/** Asks for the new request that a fix came without. */
export function requestAfterFix(
  open: OpenRound,
  last: JudgedRound,
  message?: string,
): Promise<Reply<'request'>> {
  const how = begin(open, 'request', instruct('request', message));
  return open.round.turn('worker', briefs.requestAfterFix(open, last), how);
}

/** This turn has no vote. It is taken as a review all the same, so that a change to the work voids it. */
export async function verify(
  open: OpenRound,
  candidate: Candidate,
  request: Reply<'request'>,
  files: ChangedFile[],
): Promise<Reply<'verify'>> {
  const brief = briefs.verify(open, candidate, request, files);
  const { reply } = await open.round.reviewBy('reviewer', candidate, brief, {
    ...begin(open, 'verify', instruct('verify', request.message, [`The request is ${request.artifact}.`])),
    mayWrite: reviewerMayWrite(open.cycle.settings.docs),
    toReview: ({ message = '' }) => ({ vote: null, score: null, scores: {}, summary: message, findings: [] }),
    rulesOn: () => false,
  });
  return reply;
}

export function result(
  open: OpenRound,
  candidate: Candidate,
  request: Reply<'request'>,
  message?: string,
): Promise<Result> {
  return open.round.reviewBy('reviewer', candidate, briefs.result(open, candidate, request, message), {
    ...begin(open, 'result', instruct('result', message)),
    mayWrite: reviewerMayWrite(open.cycle.settings.docs),
    toReview,
  });
}

export function close(open: OpenRound, judged: JudgedRound): Promise<Reply<'close'>> {
  const { docs } = open.cycle.settings;
  const how = begin(open, 'close', instruct('close', judged.result.reply.message));
  // A reviewer may give the next task a name of its own, which only its reply tells.
  let artifact: string | undefined;
  return open.round.turn('reviewer', briefs.close(open, judged), {
    ...how,
    collect(reply, world) {
      artifact = reply.artifact;
      return how.collect?.(reply, world) ?? reply;
    },
    mayWrite: (path) => isClosingDocument(docs, artifact, path),
    afterGate: (path) => isMarkdownIn(docs, path),
  });
}

/** Moves the board on, and returns the options that all turns share. A client gets `instruction` in place of the brief. */
function begin<Name extends Action>(
  open: OpenRound,
  action: Name,
  instruction: Instruction,
): TurnOptions<Reply<Name>> {
  showStep(open, action);
  const { request, review, nextTask } = open.documents;
  const artifact = { request, fix: request, verify: '', result: review, close: nextTask }[action];
  return {
    job: action,
    group: action,
    instruction,
    reply: REPLIES[action],
    env: { TRIAD_CYCLE: String(open.cycle.number), TRIAD_ARTIFACT: artifact },
    prepare: (world) => rollBackIfAsked(world, roleFor(action), open.round.number),
    collect(reply, { folder }) {
      const fault =
        'artifact' in reply && reply.artifact !== undefined && artifactFault(folder, reply.artifact);
      if (fault) throw new Complaint(fault);
      return reply;
    },
  };
}
