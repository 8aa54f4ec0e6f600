import * as z from 'zod';
import { wholeBrief } from '../briefing.ts';
import { threadFor } from '../conversations.ts';
import { referralJson, referralsFor } from '../findings/rulings.ts';
import type { ReviewJob, WorkJob } from '../job.ts';
import { newsFor, notesFor } from '../notes.ts';
import type { Pass } from '../pass.ts';
import { type PlannedSkill, workFolder } from '../plan.ts';
import type { TurnJob, TurnReport, WorkspacePort } from '../ports.ts';
import messagePrompt from '../prompts/message.md';
import { iterationRecord, seatOf, subjectAt } from '../queries.ts';
import { rulingsSchema } from '../reply-parts.ts';
import { readResult } from '../result.ts';
import type { Turn } from '../state.ts';
import { fill } from '../template.ts';
import type { Candidate, Seat, Snapshot, Submission } from '../vocabulary.ts';
import { worldOf } from '../world.ts';
import { attach, type Material, readGuides } from './attachments.ts';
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
  review?: Pick<ReviewJob<unknown, unknown>, 'toReview' | 'citations' | 'rulesOn' | 'overrules'>;
  /** `hand-back` leaves it to the protocol. */
  whenFailed: 'ask' | 'offer-to-skip' | 'skip' | 'hand-back';
}

export type BegunTurn = Omit<TurnJob, 'signal'>;

type Folder = Awaited<ReturnType<WorkspacePort['prepareCopy']>>;

/** Runs one turn, and journals its validated result or its failure. */
export async function attempt(pass: Pass, assignment: Assignment): Promise<void> {
  const { job } = assignment;
  if (assignment.place !== 'copy') await noticeEdits(pass);
  await job.prepare?.(worldOf(pass));
  const folder = await prepareFolder(pass, assignment);
  const begun = begin(pass, assignment, folder, await gather(pass, assignment));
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

async function gather(pass: Pass, { role, iteration, subject, review }: Assignment): Promise<Material> {
  const { state } = pass;
  const base = subject ? baseFor(pass, subject) : baseOf(state);
  const judged = subject && subjectAt(state, iteration, 'key' in subject ? subject.key : null);
  return {
    guides: await readGuides(pass, base),
    diff: subject ? await pass.ports.workspace.diff(base.tree, subject.tree) : '',
    referrals: review && judged ? await referralsFor(pass, seatOf(state, role), judged, review) : null,
  };
}

function baseFor({ state }: Pass, subject: Candidate | Submission): Snapshot {
  return subject.base ?? baseOf(state);
}

/** Takes the seat and the notes as they are at this moment, and journals the start. */
function begin(
  pass: Pass,
  assignment: Assignment,
  { folder: cwd, lacks }: Folder,
  material: Material,
): BegunTurn {
  const { state } = pass;
  const { key, iteration, role, job, place, subject } = assignment;
  const { brief, schema = null } = job;
  const planned = seatOf(state, role);
  const seat = { ...planned, access: job.access ?? planned.access };
  const { diff, referrals } = material;
  const notes = notesFor(state, seat);
  const { conversation, entry } = threadFor(state, seat, key);
  const isFresh = entry === 'fresh';
  const { listed, injected } = skillsFor(pass, seat, job.skills ?? []);
  const judged = seat.part === 'author' ? null : (subject ?? iterationRecord(state, iteration).candidate);
  const number = state.turns.length + 1;
  const attachments = attach(pass, pass.ports.agents.folderOf({ number, role }), subject, material);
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
    isAside: place === 'worktree',
  };
  const text =
    entry === 'message'
      ? fill(messagePrompt, { notes: newsFor(state, seat) })
      : wholeBrief(state, briefing, typeof brief === 'string' ? brief : brief({ isFresh, diff }));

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
    shown: referrals?.map(({ id, isTouched }) => ({ id, isTouched })),
  });
  return {
    turn: state.turns[number - 1] as Turn,
    seat,
    place,
    cwd,
    worktree: job.worktree ?? null,
    env: { ...attachments.env, ...job.env },
    attachments: attachments.files,
    referrals: (referrals ?? []).map(referralJson),
    inherits: job.inherits ?? null,
    instruction: job.instruction,
    brief: text,
    skills: listed,
    schema: schema && formOf(schema, Boolean(referrals?.length)),
    conversation,
    isValid: (text) => readResult(text, schema).failure?.kind !== 'invalid-result',
    isUnattended: () => pass.ports.audience() === 'headless',
  };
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
