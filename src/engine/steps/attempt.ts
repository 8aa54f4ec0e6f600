import { z } from 'zod';
import type { Pass } from '../pass.ts';
import { workFolder } from '../plan.ts';
import type { TurnJob, TurnReport } from '../ports.ts';
import messagePrompt from '../prompts/message.md';
import prefacePrompt from '../prompts/preface.md';
import { listed } from '../quantities.ts';
import { seatOf } from '../queries.ts';
import { readResult } from '../result.ts';
import type { Turn } from '../state.ts';
import { fill } from '../template.ts';
import type { Candidate, Failure, Review, Seat } from '../vocabulary.ts';
import type { Unit } from './clearance.ts';
import { correctionFor } from './setbacks.ts';

export interface Assignment {
  key: string;
  unit: Unit;
  iteration: number;
  role: string;
  job: string;
  brief(): Promise<string>;
  /** Null for a turn in the checkout that ends in text. */
  review: {
    candidate: Candidate;
    schema: z.ZodType;
    toReview(reply: unknown): Review;
    dispensable: boolean;
  } | null;
}

/** Runs one turn, and journals its validated result or its failure. */
export async function attempt(pass: Pass, assignment: Assignment): Promise<void> {
  const { state, log } = pass;
  const { workspace } = pass.ports;
  const { key, iteration, role, job, review } = assignment;

  if (!review) workspace.warmCopies();
  const cwd = review
    ? await workspace.prepareCopy(seatOf(state, role), review.candidate)
    : workFolder(state.plan);
  const brief = await assignment.brief();

  const seat = seatOf(state, role);
  const notes = state.notes.filter((note) => note.role === role);
  const continues = interruptedByMessage(state.lastTurns.get(role), key, seat);
  const correction = correctionFor(state.setbacks.get(key) ?? []);
  const number = state.turns.length + 1;
  const { agent, model } = seat;
  pass.record({
    type: 'turn.started',
    turn: number,
    key,
    iteration,
    role,
    job,
    agent,
    model,
    notes: notes.map(({ id }) => id),
  });

  const schema = review?.schema ?? null;
  const report = await runAgent(pass, {
    turn: state.turns[number - 1] as Turn,
    seat,
    cwd,
    brief: continues ? fill(messagePrompt, { notes }) : fill(prefacePrompt, { notes, correction }) + brief,
    schema: schema && z.toJSONSchema(schema, { io: 'input' }),
    continues,
    isValid: (text) => readResult(text, schema).failure?.kind !== 'invalid-result',
  });

  // These go to the journal even if the pass was aborted meanwhile: the turn has been paid for.
  const { usage, servedModel, conversationHandle, elapsedMs } = report;
  const ended = { turn: number, role, usage, servedModel, conversationHandle, elapsedMs };
  const read = report.failure ? report : readResult(report.result, schema);
  const failure = read.failure ?? (await voided(pass, seat, assignment)) ?? overtaken(pass);
  if (failure) log.record({ type: 'turn.failed', ...ended, failure });
  else
    log.record({
      type: 'turn.finished',
      ...ended,
      result: read.result,
      review: review?.toReview(read.result) ?? null,
    });
}

/** Ends the agent early when the pass is aborted or the operator interrupts the turn. */
async function runAgent(pass: Pass, job: Omit<TurnJob, 'signal'>): Promise<TurnReport> {
  const interruption = new AbortController();
  const unsubscribe = pass.log.subscribe(() => {
    if (job.turn.interruption) interruption.abort();
  });
  try {
    return await pass.ports.agents.run({
      ...job,
      signal: AbortSignal.any([pass.signal, interruption.signal]),
    });
  } finally {
    unsubscribe();
  }
}

function interruptedByMessage(last: Turn | undefined, key: string, seat: Seat): Turn | null {
  if (last?.key !== key || last.agent !== seat.agent) return null;
  const canResume = last.failure?.kind === 'interrupted' && last.ended?.conversationHandle;
  return canResume && last.interruption === 'message' ? last : null;
}

/** A review of files that the reviewer changed is not a review of the candidate. */
async function voided(pass: Pass, seat: Seat, { review }: Assignment): Promise<Failure | null> {
  if (!review) return null;
  const altered = await pass.ports.workspace.alterations(seat, review.candidate);
  const paths = altered.filter((path) => !review.candidate.rewritten.includes(path));
  if (paths.length === 0) return null;
  const message = `The review is void, because it changed or removed files under review: ${listed(paths)}.`;
  return { kind: 'altered-candidate', message, lastLines: [] };
}

/** A result that arrives after a rewind belongs to work that has been set aside. */
function overtaken({ state }: Pass): Failure | null {
  if (state.controls.restoring === null) return null;
  return { kind: 'interrupted', message: 'The run was rewound.', lastLines: [] };
}
