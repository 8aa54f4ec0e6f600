import { z } from 'zod';
import { threadFor } from '../conversations.ts';
import { enter, verifyCitations } from '../findings/record.ts';
import type { Pass } from '../pass.ts';
import { workFolder } from '../plan.ts';
import type { TurnJob, TurnReport } from '../ports.ts';
import { preface } from '../preface.ts';
import messagePrompt from '../prompts/message.md';
import { seatOf } from '../queries.ts';
import { readResult } from '../result.ts';
import type { Turn } from '../state.ts';
import { fill } from '../template.ts';
import {
  type Candidate,
  type Citation,
  type Failure,
  type Review,
  type Seat,
  turnFactsSchema,
} from '../vocabulary.ts';
import { baseOf } from './baseline.ts';
import type { Unit } from './clearance.ts';
import { reviewFault } from './review-faults.ts';

/**
 * `isFresh`: the role has no conversation to continue, so the brief must carry all that it should know.
 * `diff`: the candidate against the run's base, for a turn in a copy.
 */
export type Brief = string | ((context: { isFresh: boolean; diff: string }) => string);

export interface Assignment {
  key: string;
  unit: Unit;
  iteration: number;
  role: string;
  job: string;
  brief: Brief;
  skills: string[];
  /** Narrower than the seat's own. */
  access?: Seat['access'];
  /** The candidate in whose copy the turn runs. Null runs it in the checkout. */
  copyOf: Candidate | null;
  /** Null for a result that is text. */
  schema: z.ZodType | null;
  review?: { toReview(reply: unknown): Review; citations?(reply: unknown): Citation[] };
  whenFailed: 'ask' | 'offer-to-skip' | 'skip';
}

type Job = Omit<TurnJob, 'signal'>;

/** Runs one turn, and journals its validated result or its failure. */
export async function attempt(pass: Pass, assignment: Assignment): Promise<void> {
  const { state } = pass;
  const { workspace } = pass.ports;
  const { role, copyOf } = assignment;
  if (!copyOf) workspace.warmCopies();
  const cwd = copyOf ? await workspace.prepareCopy(seatOf(state, role), copyOf) : workFolder(state.plan);
  const diff = copyOf ? await workspace.diff(baseOf(state).tree, copyOf.tree) : '';

  const job = begin(pass, assignment, cwd, diff);
  await conclude(pass, assignment, job, await runAgent(pass, job));
}

/** Takes the seat and the notes as they are at this moment, and journals the start. */
function begin(pass: Pass, assignment: Assignment, cwd: string, diff: string): Job {
  const { state } = pass;
  const { key, iteration, role, job, brief, schema } = assignment;
  const planned = seatOf(state, role);
  const seat = { ...planned, access: assignment.access ?? planned.access };
  const notes = state.notes.filter((note) => note.role === role);
  const { conversation, entry } = threadFor(state, seat, key);
  const isFresh = entry === 'fresh';
  const skills = isFresh ? [...seat.skills, ...assignment.skills] : [];
  const wholeBrief =
    preface(state, { seat, key, notes, skills, candidate: assignment.copyOf }) +
    (typeof brief === 'string' ? brief : brief({ isFresh, diff }));

  const number = state.turns.length + 1;
  pass.record({
    type: 'turn.started',
    turn: number,
    key,
    iteration,
    role,
    job,
    agent: seat.agent,
    model: seat.model,
    conversation: conversation.id,
    notes: notes.map(({ id }) => id),
  });
  return {
    turn: state.turns[number - 1] as Turn,
    seat,
    cwd,
    brief: entry === 'message' ? fill(messagePrompt, { notes }) : wholeBrief,
    schema: schema && z.toJSONSchema(schema, { io: 'input' }),
    conversation,
    isValid: (text) => readResult(text, schema).failure?.kind !== 'invalid-result',
    isUnattended: () => pass.ports.audience() === 'headless',
  };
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

/** The ending goes to the journal even if the pass was aborted meanwhile: the turn has been paid for. */
async function conclude(
  pass: Pass,
  { schema, copyOf, review }: Assignment,
  { turn, seat, cwd }: Job,
  report: TurnReport,
): Promise<void> {
  const ended = { turn: turn.number, role: seat.role, ...turnFactsSchema.parse(report) };
  const { result, failure: unusable } = report.failure ? report : readResult(report.result, schema);
  const hearing = review && copyOf && !unusable ? { seat, cwd, candidate: copyOf } : null;
  const fault = hearing && (await reviewFault(pass, hearing, review?.citations?.(result)));
  const checked =
    hearing && review && !fault
      ? await verifyCitations(pass, review.toReview(result), hearing.candidate, cwd)
      : null;

  const failure = unusable ?? fault ?? overtaken(pass);
  if (failure) pass.log.record({ type: 'turn.failed', ...ended, failure });
  else {
    pass.log.record({
      type: 'turn.finished',
      ...ended,
      result,
      review: checked && enter(checked, pass.state),
    });
  }
}

/** A result that arrives after a rewind belongs to work that has been set aside. */
function overtaken({ state }: Pass): Failure | null {
  if (state.controls.restoring === null) return null;
  return { kind: 'interrupted', message: 'The run was rewound.', lastLines: [] };
}
