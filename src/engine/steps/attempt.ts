import * as z from 'zod';
import { threadFor } from '../conversations.ts';
import type { ReviewJob, WorkJob } from '../job.ts';
import type { Pass } from '../pass.ts';
import { type PlannedSkill, workFolder } from '../plan.ts';
import type { TurnJob, TurnReport, WorkspacePort } from '../ports.ts';
import { preface } from '../preface.ts';
import messagePrompt from '../prompts/message.md';
import { iterationRecord, seatOf } from '../queries.ts';
import { readResult } from '../result.ts';
import type { Turn } from '../state.ts';
import { fill } from '../template.ts';
import type { Candidate, Seat, Snapshot, Submission } from '../vocabulary.ts';
import { worldOf } from '../world.ts';
import { baseOf } from './baseline.ts';
import type { Unit } from './clearance.ts';
import { conclude } from './conclusion.ts';
import { noticeEdits } from './operator-edits.ts';

export interface Assignment {
  key: string;
  unit: Unit;
  iteration: number;
  role: string;
  job: WorkJob<unknown, unknown>;
  place: TurnJob['place'];
  /** What the turn looks at. In a copy, the files are those. */
  subject: Candidate | Submission | null;
  review?: Pick<ReviewJob<unknown, unknown>, 'toReview' | 'citations'>;
  /** `hand-back` leaves it to the protocol. */
  whenFailed: 'ask' | 'offer-to-skip' | 'skip' | 'hand-back';
}

export type BegunTurn = Omit<TurnJob, 'signal'>;

type Folder = Awaited<ReturnType<WorkspacePort['prepareCopy']>>;

/** Runs one turn, and journals its validated result or its failure. */
export async function attempt(pass: Pass, assignment: Assignment): Promise<void> {
  const { job, subject } = assignment;
  if (assignment.place !== 'copy') await noticeEdits(pass);
  await job.prepare?.(worldOf(pass));
  const folder = await prepareFolder(pass, assignment);
  const diff = subject ? await pass.ports.workspace.diff(baseFor(pass, subject).tree, subject.tree) : '';

  const begun = begin(pass, assignment, folder, diff);
  await conclude(pass, assignment, begun, await runAgent(pass, begun, job.halt));
}

async function prepareFolder(pass: Pass, { role, job, place, subject }: Assignment): Promise<Folder> {
  const { state } = pass;
  const { workspace } = pass.ports;
  if (place === 'copy' && subject) {
    return workspace.prepareCopy(seatOf(state, role), subject, baseFor(pass, subject));
  }
  workspace.warmCopies();
  return { folder: job.worktree?.folder ?? workFolder(state.plan), lacks: [] };
}

function baseFor({ state }: Pass, subject: Candidate | Submission): Snapshot {
  return subject.base ?? baseOf(state);
}

/** Takes the seat and the notes as they are at this moment, and journals the start. */
function begin(pass: Pass, assignment: Assignment, { folder: cwd, lacks }: Folder, diff: string): BegunTurn {
  const { state } = pass;
  const { key, iteration, role, job, place, subject } = assignment;
  const { brief, schema = null } = job;
  const planned = seatOf(state, role);
  const seat = { ...planned, access: job.access ?? planned.access };
  const notes = state.notes.filter((note) => note.role === role || note.role === seat.like);
  const { conversation, entry } = threadFor(state, seat, key);
  const isFresh = entry === 'fresh';
  const { listed, injected } = skillsFor(pass, seat, job.skills ?? []);
  const judged = seat.part === 'author' ? null : (subject ?? iterationRecord(state, iteration).candidate);
  const wholeBrief =
    preface(state, {
      seat,
      key,
      notes,
      skills: isFresh ? injected : [],
      candidate: judged,
      lacks: place === 'copy' ? lacks : null,
    }) + (typeof brief === 'string' ? brief : brief({ isFresh, diff }));

  const number = state.turns.length + 1;
  pass.record({
    type: 'turn.started',
    turn: number,
    key,
    iteration,
    role,
    job: job.job,
    agent: seat.agent,
    model: seat.model,
    conversation: conversation.id,
    notes: notes.map(({ id }) => id),
    submission: subject && 'key' in subject ? subject.key : undefined,
    inCopy: place === 'copy',
  });
  return {
    turn: state.turns[number - 1] as Turn,
    seat,
    place,
    cwd,
    worktree: job.worktree ?? null,
    env: job.env ?? {},
    inherits: job.inherits ?? null,
    instruction: job.instruction,
    brief: entry === 'message' ? fill(messagePrompt, { notes }) : wholeBrief,
    skills: listed,
    schema: schema && z.toJSONSchema(schema, { io: 'input' }),
    conversation,
    isValid: (text) => readResult(text, schema).failure?.kind !== 'invalid-result',
    isUnattended: () => pass.ports.audience() === 'headless',
  };
}

/** Decided for each turn, since a role's agent and access can change. */
function skillsFor(
  { state, ports }: Pass,
  seat: Seat,
  ofJob: string[],
): Record<'listed' | 'injected', PlannedSkill[]> {
  const names = [...seat.skills, ...ofJob];
  const skills = Object.entries(state.plan.skills).flatMap(([name, skill]) =>
    names.includes(name) ? skill : [],
  );
  const listed = skills.filter((skill) => ports.agents.listsSkill(seat, skill));
  return { listed, injected: skills.filter((skill) => !listed.includes(skill)) };
}

/** Ends the agent early when the pass is aborted, the operator interrupts the turn, or the job's watcher halts it. */
async function runAgent(pass: Pass, begun: BegunTurn, halt: WorkJob['halt']): Promise<TurnReport> {
  const ending = new AbortController();
  const signal = AbortSignal.any([pass.signal, ending.signal]);
  const unsubscribe = pass.log.subscribe(() => {
    if (begun.turn.interruption) ending.abort();
  });
  const watching = halt?.(worldOf(pass, signal)).then(
    (reason) => {
      if (reason !== null) ending.abort();
      return reason;
    },
    // A watcher that breaks must not end the turn. The job's `collect` has the last word.
    () => null,
  );
  const report = await pass.ports.agents.run({ ...begun, signal }).finally(() => {
    unsubscribe();
    ending.abort();
  });
  const message = await watching;
  if (!message || report.failure?.kind !== 'interrupted') return report;
  return { ...report, result: null, failure: { ...report.failure, kind: 'halted', message } };
}
