import type { Board } from '../board.ts';
import type { Baseline, CheckResult } from '../evidence-vocabulary.ts';
import type { Subject } from '../findings/subject.ts';
import type { EventOf } from '../journal/events.ts';
import type { Caps, Plan, PlannedTask, Sources } from '../plan.ts';
import type { OpenQuestion } from '../questions.ts';
import type {
  Base,
  BreakMode,
  Candidate,
  Conversation,
  Decision,
  Failure,
  Label,
  Outcome,
  Override,
  RecordedFinding,
  RecordedReview,
  Seat,
  Shown,
  SideWorktree,
  Snapshot,
  Submission,
  TurnFacts,
} from '../vocabulary.ts';

/** All that the journal says about a run. Only the fold writes to it. */
export interface RunState {
  id: string;
  plan: Plan;
  /** The format that its steps' keys are in. */
  version: number;
  /** The code of users' protocols: the plan's, until the operator has it reloaded. */
  sources: Sources;
  startedAt: string;
  /** The last event's number, and its time in milliseconds. */
  seq: number;
  updatedAt: number;
  /** Time in which an agent or a check was at work. Waiting for a person does not count. */
  workedMs: number;
  outcome: Outcome | null;
  /** The files at the end, where a protocol's commits have taken them past its last candidate. */
  finalTree: string | null;
  caps: Caps;
  seats: Seat[];
  /** The roles that the protocol has added and not yet removed. */
  added: Set<string>;

  base: Base | null;
  baseTakenAt: number;
  change: EventOf<'change.taken'> | null;
  /** Each time that the result was committed, the latest last. */
  landings: EventOf<'result.committed'>[];
  /** The latest of those, unless the run has gone on since. */
  committed: EventOf<'result.committed'> | null;
  pushed: EventOf<'result.pushed'> | null;
  /** The files that the last rewind replaced. */
  replaced: (Snapshot & { paths: string[]; tip?: string }) | null;
  baseline: Baseline | null;
  /** The files as the run last left them. Null while a turn, a check or a commit may be changing them. */
  restingTree: string | null;
  /** The run has waited for a person since then, so that person may have changed them. */
  hasWaited: boolean;
  operatorEdits: OperatorEdit[];
  /** How many of those came before the last gate that passed the files. */
  editsBeforePass: number;
  /** What the user's hooks have changed in commits since the last candidate. */
  rewrittenByHooks: string[];
  /** Each time that a hook has refused the files, since the last commit. */
  commitRefusals: CheckResult[];
  /** A file with the result, where the run's branch does not give it. */
  patch: string | null;
  /** The snapshots of the worktrees that the last stop left open, by their names. */
  unfinished: Record<string, string>;
  checking: boolean;
  /** The keys of the forks' submissions whose checks are running. */
  examining: Set<string>;
  /** The iteration at work; 0 before the first. After a rewind it is not the highest. */
  iteration: number;
  /** Every iteration that began, at index `number - 1`. */
  iterations: IterationRecord[];
  submissions: Map<string, Submission>;
  /** Of the submissions, by key. */
  subjects: Map<string, Subject>;
  /** The submissions of each fork, in order, by the name of its worktree. */
  forkWork: Map<string, Submission[]>;
  /** By the key of the submission. */
  partGates: Map<string, DecidedGate>;
  /** Which of several forks' candidates the run goes on with. */
  pick: Picked | null;
  /** In a run of many tasks, by id and in order. */
  tasks: Map<string, TaskRecord>;
  /** When each rate limit lifts, in milliseconds, by `AGENT MODEL`. */
  rateLimits: Map<string, number>;
  /** Every turn that began, at index `number - 1`. */
  turns: Turn[];
  /** Each role's latest turn. */
  lastTurns: Map<string, Turn>;
  /** Of the roles that remember. */
  conversations: Map<string, Conversation>;
  /** The gate that has been reached and has not taken effect. */
  gate: OpenGate | null;

  /** Finished steps by key, in the order in which they finished. */
  steps: Map<string, FinishedStep>;
  /** How often each step has been taken back. */
  timesSuperseded: Map<string, number>;
  /** The failed turns of each unfinished step, since the operator last had a say in it. */
  setbacks: Map<string, Turn[]>;

  /** Every finding as it was last raised, by id. */
  findings: Map<string, RecordedFinding>;
  /** The work in which each was last raised. */
  foundIn: Map<string, Subject | null>;
  /** The operator's own findings, in order. */
  comments: Comment[];
  /** Every run of a proof, in order. */
  proofRuns: EventOf<'proof.finished'>[];
  waivers: Map<string, Waiver>;
  /** What the operator has seen at a guard and let through. */
  allowed: Set<string>;

  controls: Controls;
  questions: OpenQuestion[];
  questionsAsked: number;
  /** Guidance that no finished turn has carried yet. */
  notes: Note[];
  /** What the operator has added to the task, each by the number of its event. */
  additions: { id: number; text: string; task?: string }[];
  warnings: string[];
  /** Those of them that hold only while the run is stopped. */
  warningsOfStop: string[];
  /** What the protocol has announced, in Markdown, by key. */
  reports: Map<string, string>;
  /** The latest version of each of the protocol's documents, in Markdown, by title. The one that changed last is last. */
  documents: Map<string, string>;
  board: Board | null;
  /** What the protocol or the host keeps across resumes, outside any step. */
  memos: Map<string, unknown>;
}

/** A change to the files while no role was at work in them. */
export interface OperatorEdit {
  before: string;
  after: Snapshot;
  paths: string[];
  /** It came while a candidate was under review. */
  inReview: boolean;
  /** The paths that are no mending of the run's work, and so stay out of its commits. */
  apart: string[];
}

export interface Controls {
  paused: boolean;
  frozen: boolean;
  stopping: boolean;
  /** Null until the operator chooses: then it depends on whether a terminal is attached. */
  breakMode: BreakMode | null;
  nextGate: 'hold' | 'escalate' | null;
  /** What a pause holds back: the label of each unit, by key. */
  held: Map<string, string>;
  /** Units that may run although the run is paused. */
  released: Set<string>;
  /** A step that came before there was anything to release. */
  stepAhead: boolean;
  /** The iteration whose files a rewind has yet to put back. */
  restoring: number | null;
  /** The worktrees of forks that the rewind has gone back past, which it has yet to close. */
  abandonedForks: SideWorktree[];
}

export interface IterationRecord {
  number: number;
  label: Label | null;
  /** The key of the loop that began it. Null in a journal of version 1. */
  loop: string | null;
  /** Its own stages, where they are not the plan's. */
  pipeline: string[] | null;
  /** Of its latest candidate, before any amendment. */
  candidateKey: string;
  candidate: Candidate | null;
  /** All of its candidates that stand, in order. */
  candidates: { key: string; candidate: Candidate }[];
  subject: Subject | null;
  /** By role. Null where the operator went on without the seat. */
  reviews: Map<string, RecordedReview | null>;
  /** Judges that the operator added for this iteration. */
  secondOpinions: Seat[];
  /** The operator wants it reviewed although a check is red. */
  isConvened: boolean;
  /** What the rules made of it, where the protocol asks the operator before the gate. */
  escalated: Decision | null;
  gate: DecidedGate | null;
  /** In a protocol that commits: the branch and all files as they were at its gate. */
  restorePoint: Base | null;
  /** How often the files changed under its reviews. */
  timesOutdated: number;
  /** A rewind went back past it. */
  abandoned: boolean;
}

export interface Picked {
  /** Of the step in which the protocol proposed one. */
  key: string;
  iteration: number;
  /** The keys of the submissions. */
  among: string[];
  proposed: string;
  why: string;
  /** The proposed one, unless the operator has picked another. */
  chosen: string;
  /** The checkout's files without any of them. */
  before: Snapshot;
  /** How many of the operator's edits that snapshot has. */
  editsBefore: number;
  /** The operator has picked another at some time, so the checkout may hold the work of an earlier choice. */
  wasChanged: boolean;
}

export interface TaskRecord extends PlannedTask {
  /** Null until it has begun. */
  startedAt: number | null;
  /** It counts against the limit on tasks at work. */
  hasSlot: boolean;
  /** How far its work is on the way to the run's branch. */
  landing: 'merging' | 'committing' | null;
  turns: Turn[];
  submissions: Submission[];
  /** The number of the event that decided its latest gate. */
  decidedAt: number;
  /** The question at which the operator gave it up. */
  givenUpAt: string | null;
  /** Each time that its work was merged with the branch. */
  merges: EventOf<'task.merged'>[];
  ended: (EventOf<'task.passed' | 'task.failed' | 'task.skipped'> & { atMs: number }) | null;
}

export interface Turn {
  number: number;
  /** The number of the event that began it. */
  seq: number;
  key: string;
  iteration: number;
  role: string;
  job: string;
  agent: string;
  model: string | null;
  conversation: string;
  notes: number[];
  /** The key of the submission that it reviews. Such a review has no part in the iteration's gate. */
  submission: string | null;
  /** Of a review: what it looks at, and the blockers that it is to rule on. */
  subject: Subject | null;
  shown: Shown[] | null;
  inCopy: boolean;
  /** The name of the fork's worktree that it works in. */
  worktree: string | null;
  startedAt: number;
  /** Null while it runs, and for good when its host died. */
  ended: (TurnFacts & { at: number; seq: number }) | null;
  state: 'running' | 'done' | 'failed';
  result: unknown;
  /** It stays here when it is superseded, so that no review ever vanishes from the record. */
  review: RecordedReview | null;
  failure: Failure | null;
  /** Why the operator wants it ended. */
  interruption: 'retry' | 'message' | null;
}

export interface OpenGate {
  key: string;
  iteration: number;
  decision: Decision;
  /** The break that stopped the run here. */
  hold: 'gate' | 'dissent' | null;
  released: boolean;
  override: Override | null;
}

export interface DecidedGate {
  key: string;
  passed: boolean;
  decision: Decision;
  override: Override | null;
}

export interface FinishedStep {
  result: unknown;
  /** The turn that produced it, if one did. */
  turn?: Turn;
  /** The pane that it opened or closed. */
  seating?: { role: string; isOpen: boolean };
  /** The operator has changed the run's course since, so the protocol need not come to this step again. */
  mayLapse?: boolean;
}

export interface Waiver {
  finding: RecordedFinding;
  reason: string;
  /** It was untrue, as opposed to tolerated. */
  isFalse: boolean;
  iteration: number;
}

export interface Comment {
  finding: RecordedFinding;
  subject: Subject;
  /** The first iteration whose gate it could hold. */
  iteration: number;
  seq: number;
}

export interface Note {
  id: number;
  role: string;
  text: string;
  /** Whichever author works next can take it up. */
  forAnyAuthor: boolean;
  /** It is for this task alone. */
  task?: string;
}
