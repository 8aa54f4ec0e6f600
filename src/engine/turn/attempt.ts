import * as z from 'zod';
import { fill } from '../../base/template.ts';
import { referralJson, referralsFor } from '../findings/rulings.ts';
import { baseOf } from '../gate/baseline.ts';
import { type PlannedSkill, workFolder } from '../plan.ts';
import type { TurnReport, WorkspacePort } from '../ports.ts';
import messagePrompt from '../prompts/message.md';
import type { Execution } from '../scope/execution.ts';
import { backUpIgnored, rescueIgnored } from '../scope/ignored-files.ts';
import { noticeEdits } from '../scope/operator-edits.ts';
import { worldOf } from '../scope/world.ts';
import { iterationRecord, seatOf, subjectAt } from '../state/queries.ts';
import type { RunState, Turn } from '../state/state.ts';
import { gatesOfTask, taskAt } from '../state/tasks.ts';
import type { Candidate, Seat, Snapshot, Submission } from '../vocabulary.ts';
import type { Assignment, BegunTurn } from './assignment.ts';
import { attach, type Material, readGuides } from './brief/attachments.ts';
import { wholeBrief } from './brief/whole-brief.ts';
import { threadFor } from './conversations.ts';
import { earlierReport } from './earlier-reply.ts';
import type { Job } from './job.ts';
import { newsFor, notesFor } from './notes.ts';
import { readResult } from './replies/read-result.ts';
import { rulingsSchema } from './replies/schemas.ts';
import { conclude } from './validate.ts';

type Folder = Awaited<ReturnType<WorkspacePort['prepareCopy']>>;

/** Runs one turn, and journals its validated result or its failure. */
export async function attempt(execution: Execution, assignment: Assignment): Promise<void> {
  const { job } = assignment;
  if (assignment.place !== 'copy') await noticeEdits(execution);
  await job.prepare?.(worldOf(execution, assignment.worktree));
  const earlier = earlierReport(execution.state, assignment);
  const folder = await prepareFolder(execution, assignment);
  const begun = begin(execution, assignment, folder, await gather(execution, assignment), earlier !== null);
  await conclude(execution, assignment, begun, earlier ?? (await runAgent(execution, begun, job.halt)));
  if (assignment.place !== 'copy') await rescueIgnored(execution);
}

async function prepareFolder(
  execution: Execution,
  { role, worktree, place, subject }: Assignment,
): Promise<Folder> {
  const { state } = execution;
  const { workspace } = execution.ports;
  if (place === 'copy') {
    const files = subject ?? baseOf(state);
    return workspace.prepareCopy(seatOf(state, role), files, baseFor(execution, subject));
  }
  await backUpIgnored(execution);
  workspace.warmCopies();
  return { folder: worktree?.folder ?? workFolder(state.plan), lacks: [] };
}

async function gather(
  execution: Execution,
  { role, iteration, subject, job }: Assignment,
): Promise<Material> {
  const { state } = execution;
  const base = baseFor(execution, subject);
  const judged = subject && subjectAt(state, iteration, 'key' in subject ? subject.key : null);
  return {
    guides: await readGuides(execution, base),
    diff: subject ? await execution.ports.workspace.diff(base.tree, subject.tree) : '',
    referrals:
      job.toReview && judged ? await referralsFor(execution, seatOf(state, role), judged, job) : null,
  };
}

function baseFor({ state }: Execution, subject: Candidate | Submission | null): Snapshot {
  return subject?.base ?? baseOf(state);
}

/** Takes the seat and the notes as they are at this moment, and journals the start. */
function begin(
  execution: Execution,
  assignment: Assignment,
  { folder: cwd, lacks }: Folder,
  material: Material,
  isTakenOver: boolean,
): BegunTurn {
  const { state } = execution;
  const { key, iteration, role, job, place, subject } = assignment;
  const { brief, reply: schema = null } = job;
  const planned = seatOf(state, role);
  const seat: Seat = { ...planned, access: job.readOnly ? 'read' : planned.access };
  const { diff, referrals } = material;
  const notes = notesFor(state, seat);
  const { conversation, entry } = threadFor(state, seat, key);
  const isFresh = entry === 'fresh';
  const { listed, injected } = skillsFor(execution, seat, job.skills ?? []);
  const judged = seat.part === 'author' ? null : (subject ?? iterationRecord(state, iteration).candidate);
  const number = state.turns.length + 1;
  const attachments = attach(execution, execution.ports.agents.folderOf({ number, role }), subject, material);
  const form = schema && formOf(schema, Boolean(referrals?.length));
  const mayProve = seat.part === 'reviewer' && seat.access !== 'read' && !subject?.isDesign;
  const briefing = {
    ...attachments,
    seat,
    key,
    notes,
    skills: isFresh ? injected : [],
    candidate: judged,
    lacks: place === 'copy' ? lacks : null,
    referrals: referrals ?? [],
    repliesInJson: schema !== null,
    asksForProofs: mayProve && JSON.stringify(form).includes('"proof":'),
    worktree: assignment.worktree,
  };
  const text =
    entry === 'message'
      ? fill(messagePrompt, { notes: newsFor(state, seat) })
      : wholeBrief(state, briefing, brief({ isFresh, diff }));

  execution.record({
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
    worktree: assignment.worktree?.name,
    takenFrom: isTakenOver ? state.plan.earlier?.run : undefined,
    shown: referrals?.map(({ id, isTouched }) => ({ id, isTouched })),
  });
  return {
    turn: state.turns[number - 1] as Turn,
    seat,
    place,
    cwd,
    worktree: assignment.worktree,
    env: { ...attachments.env, ...taskVariables(state, key), ...job.env },
    attachments: attachments.files,
    referrals: (referrals ?? []).map(referralJson),
    inherits: job.inherits ?? null,
    instruction: job.instruction,
    brief: text,
    skills: listed,
    schema: form,
    conversation,
    isValid: (text) => readResult(text, schema).failure?.kind !== 'invalid-result',
    isUnattended: () => execution.ports.audience() === 'headless',
  };
}

/** Each task is a run of its own to its agents, so it counts its own iterations. */
function taskVariables(state: RunState, key: string): Record<string, string> {
  const task = taskAt(state, key);
  return task ? { ENBANC_TASK: task.id, ENBANC_ITERATION: String(gatesOfTask(state, task).length + 1) } : {};
}

/** An agent that is held to a schema can only rule if that has a place for it. */
function formOf(schema: z.ZodType, asksForRulings: boolean): object {
  const form = z.toJSONSchema(schema, { io: 'input' });
  if (!asksForRulings) return form;
  const { $schema: _, ...rulings } = z.toJSONSchema(rulingsSchema, { io: 'input' });
  return { ...form, properties: { ...form.properties, rulings } };
}

/** Decided for each turn, since a role's agent and access can change. */
function skillsFor(
  { state, ports }: Execution,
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

/** Ends the agent early when the execution is aborted, the operator interrupts the turn, or the job's watcher halts it. */
async function runAgent(execution: Execution, begun: BegunTurn, halt: Job['halt']): Promise<TurnReport> {
  const ending = new AbortController();
  const signal = AbortSignal.any([execution.signal, ending.signal]);
  const unsubscribe = execution.log.subscribe(() => {
    if (begun.turn.interruption) ending.abort();
  });
  const watching = halt?.(worldOf(execution, begun.worktree, signal)).then(
    (reason) => {
      if (reason !== null) ending.abort();
      return reason;
    },
    // A watcher that breaks must not end the turn. The job's `collect` has the last word.
    () => null,
  );
  const report = await execution.ports.agents.run({ ...begun, signal }).finally(() => {
    unsubscribe();
    ending.abort();
  });
  const message = await watching;
  if (!message || report.failure?.kind !== 'interrupted') return report;
  return { ...report, result: null, failure: { ...report.failure, kind: 'halted', message } };
}
