import * as z from 'zod';
import { boardSchema } from '../board.ts';
import {
  baselineSchema,
  checkResultSchema,
  offeredProofSchema,
  proofResultSchema,
} from '../evidence-vocabulary.ts';
import { capsSchema, planSchema, sourcesSchema } from '../plan.ts';
import { questionSchema } from '../questions.ts';
import {
  baseSchema,
  breakModeSchema,
  candidateSchema,
  decisionSchema,
  failureSchema,
  labelSchema,
  outcomeSchema,
  overrideSchema,
  playerSchema,
  recordedFindingSchema,
  recordedReviewSchema,
  seatSchema,
  shownSchema,
  snapshotSchema,
  submissionSchema,
  turnFactsSchema,
} from '../vocabulary.ts';

/** The version of the journal's format. A change that old journals do not fit needs a migration. */
export const JOURNAL_VERSION = 2;

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), ...shape });
}

const key = z.string();
const role = z.string();
const iteration = z.number();
const turn = z.number();
/** The operator's words become part of the task. */
const amends = z.boolean().optional();

const runEvents = [
  event('run.started', { plan: planSchema }),
  event('run.finished', {
    outcome: outcomeSchema,
    /** The files as a protocol that commits has left them. */
    tree: z.string().optional(),
    /** A file with the result of a run in a worktree, where merging its branch would not give that. */
    patch: z.string().optional(),
    /** The snapshots of the worktrees that a stop has left open, by their names. */
    unfinished: z.record(z.string(), z.string()).optional(),
  }),
  event('run.restarted', {}),
  event('run.reopened', {}),
  /** The operator has added to the task of a finished run, whose protocol is played once more. */
  event('run.amended', { key, text: z.string(), maxIterations: z.number().nullable() }),
  /** The result of a finished run is on the user's branch. `from` is the commit on which it builds. */
  event('result.committed', {
    commit: z.string(),
    branch: z.string().nullable(),
    from: z.string().nullable(),
    /** Enbanc has made it for this, as opposed to found it. */
    isOwn: z.boolean(),
    /** The run's files after the user's hooks. */
    tree: z.string(),
    /** The checks, where the commit is not the very tree that was judged. */
    checks: z.array(checkResultSchema),
  }),
  event('result.pushed', { commit: z.string(), branch: z.string(), url: z.string() }),
  /** The steps of a journal of version 1 get the keys, and where it is given the results, that the engine now expects. */
  event('journal.migrated', { keys: z.record(key, key), results: z.record(key, z.unknown()) }),
  event('protocol.reloaded', { sources: sourcesSchema }),
  event('cap.set', { key, maxIterations: z.number().int().positive() }),
  event('host.started', { pid: z.number() }),
  event('host.woke', { sleptMs: z.number() }),
  /** One that `isOfStop` says how a stop has left things, and lapses when the run goes on. */
  event('warning.raised', { text: z.string(), isOfStop: z.boolean().optional() }),
  event('step.finished', { key, result: z.unknown() }),
  event('report.given', { key, markdown: z.string() }),
  event('step.held', { unit: key, label: z.string() }),
  event('steps.superseded', { keys: z.array(key), why: z.string() }),
  event('question.asked', { id: z.string(), ...questionSchema.shape }),
  event('question.answered', { id: z.string(), choice: z.string(), text: z.string().nullable() }),
  event('question.withdrawn', { id: z.string() }),
  event('memo.kept', { name: z.string(), value: z.unknown() }),
  event('board.shown', { board: boardSchema }),
  event('pipeline.shown', { iteration, stages: z.array(z.string()) }),
  event('document.shown', { title: z.string(), markdown: z.string().nullable() }),
  event('seat.added', { key, seat: seatSchema }),
  event('seat.removed', { key, role }),
  event('command.judged', {
    role: role.nullable(),
    line: z.string(),
    allowed: z.boolean(),
    reason: z.string(),
  }),
] as const;

const workEvents = [
  event('base.taken', { base: baseSchema }),
  /** The ends of the plan's change. `head` is null for the files on disk. `carried` are the earlier findings that concern it. */
  event('change.taken', {
    base: snapshotSchema,
    head: snapshotSchema.nullable(),
    carried: z.array(z.string()),
    /** The files in which those last stood. */
    earlierTree: z.string(),
  }),
  event('checks.started', { iteration }),
  event('checks.finished', { checks: candidateSchema.shape.checks }),
  /** The checks begin on a fork's work. */
  event('submission.started', { key }),
  event('submission.examined', { submission: submissionSchema }),
  event('submission.decided', {
    key,
    submission: key,
    decision: decisionSchema,
    override: overrideSchema.nullable(),
  }),
  /** The protocol proposes one of some submissions. `before` has the checkout's files without any of them. */
  event('submission.picked', {
    key,
    iteration,
    among: z.array(key),
    chosen: key,
    why: z.string(),
    before: snapshotSchema,
  }),
  event('submission.adopted', { key }),
  event('baseline.checked', baselineSchema.shape),
  event('files.noted', { tree: z.string() }),
  event('files.edited', { before: z.string(), after: snapshotSchema, paths: z.array(z.string()) }),
  /** `rewritten`: what the user's hooks changed. */
  event('commit.made', { commit: z.string(), subject: z.string(), rewritten: z.array(z.string()) }),
  event('commit.refused', { check: checkResultSchema }),
  event('iteration.started', { key, iteration, label: labelSchema.nullable(), loop: z.string().optional() }),
  event('candidate.examined', { key, candidate: candidateSchema }),
  event('proof.started', { id: z.string() }),
  /** The proof of the finding `id`. It is run when it is offered, and once it has reproduced, on every later candidate. */
  event('proof.finished', {
    id: z.string(),
    iteration,
    submission: key.optional(),
    tree: z.string(),
    /** Given when it is offered. */
    offered: offeredProofSchema.optional(),
    ...proofResultSchema.shape,
  }),
  event('candidate.restored', {
    iteration,
    replaced: snapshotSchema,
    paths: z.array(z.string()).optional(),
    /** The commit that the branch was at, where the rewind has moved it. */
    tip: z.string().optional(),
  }),
  event('candidate.outdated', { iteration, paths: z.array(z.string()) }),
  event('gate.escalated', { iteration, decision: decisionSchema }),
  event('gate.reached', {
    key,
    iteration,
    decision: decisionSchema,
    hold: z.enum(['gate', 'dissent']).nullable(),
  }),
  event('gate.decided', {
    key,
    iteration,
    passed: z.boolean(),
    decision: decisionSchema,
    override: overrideSchema.nullable(),
    /** In a protocol that commits: what a rewind to this gate puts back. */
    restorePoint: baseSchema.optional(),
  }),
] as const;

const task = z.string();

const taskEvents = [
  /** It gets one of the places among the tasks at work: at first, and again after it has waited for the operator. */
  event('task.started', { task }),
  /** Its work is put on top of what the other tasks have added meanwhile, and checked there. */
  event('task.merging', { task }),
  /** With a `setback`, the work goes back to its author. Without one, it is committed next. */
  event('task.merged', {
    task,
    setback: z.string().nullable(),
    conflicts: z.array(z.string()),
    checks: candidateSchema.shape.checks,
  }),
  /** `tree` has the files of the run's branch after it. `commit` is null where it had nothing to add. */
  event('task.passed', { task, commit: z.string().nullable(), tree: z.string() }),
  /** `work` is the snapshot that keeps its files. */
  event('task.failed', { task, why: z.string(), work: z.string().nullable() }),
  event('task.skipped', { task, why: z.string() }),
] as const;

const turnEvents = [
  event('turn.started', {
    turn,
    key,
    iteration,
    role,
    job: z.string(),
    agent: z.string(),
    model: z.string().nullable(),
    conversation: z.string(),
    /** The notes that its brief carries. */
    notes: z.array(z.number()),
    /** The key of the submission that it reviews. */
    submission: key.optional(),
    /** It works in a throwaway copy, so it changes none of the run's files. */
    inCopy: z.boolean().optional(),
    /** The name of the fork's worktree that it works in. */
    worktree: z.string().optional(),
    /** No agent works: the reply is the one that this earlier run got on the same files. */
    takenFrom: z.string().optional(),
    /** Of a review: the open blockers that it is to rule on. */
    shown: z.array(shownSchema).optional(),
  }),
  event('turn.compacted', { turn, role }),
  event('turn.finished', {
    turn,
    role,
    result: z.unknown(),
    review: recordedReviewSchema.nullable(),
    ...turnFactsSchema.shape,
  }),
  /** For a rate limit to lift. */
  event('role.waiting', { role, until: z.iso.datetime() }),
  event('role.fell-back', { role, ...playerSchema.shape }),
  event('turn.failed', { turn, role, failure: failureSchema, ...turnFactsSchema.shape }),
] as const;

const operatorEvents = [
  event('operator.paused', {}),
  event('operator.continued', {}),
  event('operator.froze', {}),
  event('operator.thawed', {}),
  event('operator.stepped', {}),
  event('operator.stopped', {}),
  event('operator.set-break', { mode: breakModeSchema }),
  event('operator.held-next-gate', { escalate: z.boolean() }),
  event('operator.released-gate', { iteration }),
  event('operator.overrode', { iteration, ...overrideSchema.shape, amends }),
  event('operator.noted', {
    role,
    text: z.string(),
    interrupts: z.boolean(),
    amends,
    forAnyAuthor: z.boolean().optional(),
    /** It is for this task alone. */
    task: task.optional(),
  }),
  /** `tree` and `part` name the work that the operator was looking at. */
  event('operator.commented', {
    finding: recordedFindingSchema,
    tree: z.string(),
    part: z.string().nullable(),
  }),
  event('operator.retried', { role }),
  event('operator.reassigned', { role, ...playerSchema.shape }),
  event('operator.seated', { iteration, seat: seatSchema }),
  event('operator.convened', { iteration }),
  event('operator.changed-caps', { caps: capsSchema }),
  event('operator.waived', { id: z.string(), reason: z.string(), isFalse: z.boolean().optional() }),
  event('operator.allowed', { ids: z.array(z.string()), what: z.array(z.string()) }),
  event('operator.allowed-divergence', {}),
  event('operator.sent-back', { iteration, reason: z.string(), explanation: z.string() }),
  event('operator.picked', { submission: key, label: z.string() }),
  event('operator.rewound', { iteration }),
  event('operator.acted', { action: z.string(), label: z.string() }),
] as const;

export const eventBodySchema = z.discriminatedUnion('type', [
  ...runEvents,
  ...workEvents,
  ...taskEvents,
  ...turnEvents,
  ...operatorEvents,
]);

export const envelopeSchema = z.object({
  v: z.number(),
  seq: z.number(),
  at: z.iso.datetime(),
  run: z.string(),
});

export type EventBody = z.infer<typeof eventBodySchema>;
export type Event = z.infer<typeof envelopeSchema> & EventBody;
export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>;
