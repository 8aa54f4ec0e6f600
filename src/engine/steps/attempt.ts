import { z } from 'zod';
import { enter, verifyCitations } from '../findings/record.ts';
import type { Pass } from '../pass.ts';
import { workFolder } from '../plan.ts';
import type { TurnJob, TurnReport } from '../ports.ts';
import { preface } from '../preface.ts';
import messagePrompt from '../prompts/message.md';
import { listed } from '../quantities.ts';
import { seatOf } from '../queries.ts';
import { readResult } from '../result.ts';
import type { Turn } from '../state.ts';
import { fill } from '../template.ts';
import { type Candidate, type Failure, type Review, type Seat, turnFactsSchema } from '../vocabulary.ts';
import type { Unit } from './clearance.ts';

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

type Job = Omit<TurnJob, 'signal'>;

/** Runs one turn, and journals its validated result or its failure. */
export async function attempt(pass: Pass, assignment: Assignment): Promise<void> {
  const { state, ports } = pass;
  const { role, review } = assignment;
  if (!review) ports.workspace.warmCopies();
  const cwd = review
    ? await ports.workspace.prepareCopy(seatOf(state, role), review.candidate)
    : workFolder(state.plan);

  const job = begin(pass, assignment, cwd, await assignment.brief());
  await conclude(pass, assignment, job, await runAgent(pass, job));
}

/** Takes the seat and the notes as they are at this moment, and journals the start. */
function begin(
  pass: Pass,
  { key, iteration, role, job, review }: Assignment,
  cwd: string,
  brief: string,
): Job {
  const { state } = pass;
  const seat = seatOf(state, role);
  const notes = state.notes.filter((note) => note.role === role);
  const continues = interruptedByMessage(state.lastTurns.get(role), key, seat);
  const opening = preface(state, { seat, key, notes, candidate: review?.candidate ?? null });
  const schema = review?.schema ?? null;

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
  return {
    turn: state.turns[number - 1] as Turn,
    seat,
    cwd,
    brief: continues ? fill(messagePrompt, { notes }) : opening + brief,
    schema: schema && z.toJSONSchema(schema, { io: 'input' }),
    continues,
    isValid: (text) => readResult(text, schema).failure?.kind !== 'invalid-result',
    isUnattended: () => pass.ports.audience() === 'headless',
  };
}

/** The ending goes to the journal even if the pass was aborted meanwhile: the turn has been paid for. */
async function conclude(
  pass: Pass,
  assignment: Assignment,
  { turn, seat, cwd }: Job,
  report: TurnReport,
): Promise<void> {
  const { review } = assignment;
  const ended = { turn: turn.number, role: seat.role, ...turnFactsSchema.parse(report) };
  const read = report.failure ? report : readResult(report.result, review?.schema ?? null);
  const fault = read.failure ?? (await voided(pass, seat, assignment));
  const checked =
    review && !fault
      ? await verifyCitations(pass, review.toReview(read.result), review.candidate, cwd)
      : null;

  const failure = fault ?? overtaken(pass);
  if (failure) {
    pass.log.record({ type: 'turn.failed', ...ended, failure });
    return;
  }
  pass.log.record({
    type: 'turn.finished',
    ...ended,
    result: read.result,
    review: checked && enter(checked, pass.state),
  });
}

/** Ends the agent early when the pass is aborted or the operator interrupts the turn. */
async function runAgent(pass: Pass, job: Job): Promise<TurnReport> {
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
