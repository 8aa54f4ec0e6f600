import type { PlannedSkill } from './plan.ts';
import type { Turn } from './state.ts';
import type {
  ChangedFile,
  CheckResult,
  Conversation,
  Failure,
  GitPosition,
  Outcome,
  Seat,
  SideWorktree,
  Snapshot,
  Tampering,
  TurnFacts,
} from './vocabulary.ts';

/** All that the engine can do to the world. The host supplies it. */
export interface Ports {
  agents: AgentsPort;
  workspace: WorkspacePort;
  /** Starts the protocol's attendant, unless it runs already. */
  attend(): Promise<void>;
  /** `headless` leaves when it needs a person; `waiting` is headless and stays. */
  audience(): 'attached' | 'detached' | 'waiting' | 'headless';
  /** The listener replaces any earlier one. */
  onAudienceChange(listener: () => void): void;
}

export interface AgentsPort {
  /** Settles when every process of the turn is gone. */
  run(job: TurnJob): Promise<TurnReport>;
  /** Whether the seat's agent is to load the skill itself. If not, the brief must hold it. */
  listsSkill(seat: Seat, skill: PlannedSkill): boolean;
}

export interface TurnJob {
  turn: Turn;
  seat: Seat;
  place: 'checkout' | 'copy' | 'worktree';
  cwd: string;
  worktree: SideWorktree | null;
  env: Record<string, string>;
  /** The only variables of the user's that it gets. Null is all. */
  inherits: string[] | null;
  instruction: unknown;
  brief: string;
  /** Those that the agent lists itself. The brief holds the others. */
  skills: PlannedSkill[];
  schema: object | null;
  conversation: Conversation;
  isValid(result: string): boolean;
  /** Nobody could answer a dialog of the agent's, so one ends the turn. */
  isUnattended(): boolean;
  signal: AbortSignal;
}

export type TurnReport = TurnFacts & ({ result: string; failure: null } | { result: null; failure: Failure });

/** A protocol's own files, by path from the root. Null is one that must not exist. */
export type RecordFiles = Record<string, string | null>;

export interface WorkspacePort {
  /** The run's private folder. */
  records: string;
  worktrees: WorktreesPort;
  snapshot(label: string): Promise<Snapshot>;
  snapshotOf(commit: string): Promise<Snapshot>;
  /** The paths that differ from HEAD, less the protocol's own. */
  uncommitted(): Promise<string[]>;
  position(): Promise<GitPosition>;
  currentTree(): Promise<string>;
  changes(fromTree: string, toTree: string): Promise<ChangedFile[]>;
  diff(fromTree: string, toTree: string): Promise<string>;
  tampering(baseTree: string, candidateTree: string): Promise<Tampering[]>;
  /** Null when the tree has no such file. */
  lineCount(tree: string, path: string): Promise<number | null>;
  /** Returns a snapshot of what it replaced. */
  restore(target: Snapshot): Promise<Snapshot>;
  /** Commits the files of a run that has a branch of its own. Doing it twice is harmless. */
  deliver(outcome: Outcome): Promise<void>;
  writeRecords(files: RecordFiles): Promise<void>;
  runChecks(signal: AbortSignal): Promise<CheckResult[]>;
  /** Runs the checks in a copy, and reports which files they write. */
  checkBaseline(base: Snapshot, signal: AbortSignal): Promise<{ checks: CheckResult[]; rewritten: string[] }>;
  /** Starts on the reviewers' copies in the background, so that they are ready when the author is. */
  warmCopies(): void;
  /** Sets the seat's copy to the candidate, and returns the folder to work in. */
  prepareCopy(seat: Seat, candidate: Snapshot, base: Snapshot): Promise<string>;
  removeCopy(role: string): Promise<void>;
  /** The candidate's files that differ in the seat's copy. */
  alterations(seat: Seat, candidate: Snapshot): Promise<string[]>;
}

/** Each of these may be done again after it was cut off, and loses nothing. */
export interface WorktreesPort {
  open(name: string, signal: AbortSignal): Promise<SideWorktree>;
  collect(worktree: SideWorktree, message: string): Promise<string | null>;
  close(worktree: SideWorktree): Promise<string | null>;
}
