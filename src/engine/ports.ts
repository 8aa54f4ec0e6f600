import type {
  Baseline,
  CheckResult,
  Evidence,
  EvidenceRequest,
  OfferedProof,
  ProofResult,
  Tampering,
} from './evidence-vocabulary.ts';
import type { PlannedSkill } from './plan.ts';
import type { Ending, Run } from './run.ts';
import type { Turn } from './state/state.ts';
import type {
  Base,
  Candidate,
  ChangedFile,
  Conversation,
  Failure,
  GitPosition,
  Outcome,
  Seat,
  SideWorktree,
  Snapshot,
  Submission,
  TurnFacts,
  Undelivered,
} from './vocabulary.ts';
import type { CommitRequest } from './world.ts';

/** All that the engine can do to the world. The host supplies it. */
export interface Ports {
  agents: AgentsPort;
  workspace: WorkspacePort;
  /** The run's own protocol, or one that it calls. */
  protocol(name: string): { play(run: Run): Promise<Ending> };
  /** Runs a reviewer's proof in a fresh copy of a tree, under the command gate. */
  runProof(request: ProofRequest, signal: AbortSignal): Promise<ProofResult>;
  /** Starts the protocol's service, unless it runs already. */
  startService(): Promise<void>;
  /** `headless` leaves when it needs a person; `waiting` is headless and stays. */
  audience(): 'attached' | 'detached' | 'waiting' | 'headless';
  /** The listener replaces any earlier one. */
  onAudienceChange(listener: () => void): void;
}

export interface ProofRequest {
  proof: OfferedProof;
  tree: string;
  /** The fork whose work that is. */
  worktree?: SideWorktree;
  /** How it went when it was offered, and the file that its finding cites. Null where it is being offered now. */
  first: (Pick<ProofResult, 'ran'> & { tree?: string; file?: string }) | null;
}

export interface AgentsPort {
  /** Settles when every process of the turn is gone. */
  run(job: TurnJob): Promise<TurnReport>;
  /** Where a turn's brief, its attachments and its result are kept. */
  folderOf(turn: { number: number; role: string }): string;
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
  /** Files that the brief names, for the turn's folder, by name. */
  attachments: Record<string, string>;
  /** The open blockers that it is to rule on, as JSON. */
  referrals: object[];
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

/** A snapshot of the files that a restore replaced, and the paths at which it did. */
export type Replaced = Snapshot & { paths: string[] };

/** A folder in which authors work: the checkout, or a fork's worktree. */
export interface FolderPort {
  snapshot(label: string): Promise<Snapshot>;
  currentTree(): Promise<string>;
  /** All files, or those in `only`. */
  restore(target: Snapshot, only?: string[]): Promise<Replaced>;
  runChecks(signal: AbortSignal): Promise<CheckResult[]>;
  /** Whether a candidate's checks were earned. `tampering` is what a person must see in any case. */
  evidence(
    request: EvidenceRequest,
    signal: AbortSignal,
  ): Promise<{ evidence: Evidence; tampering: Tampering[] }>;
  /** Looks for work that no commit would hold. `checks` are green, and are run again without any such work. */
  undelivered(
    candidate: Pick<Candidate, 'tree' | 'files' | 'position'>,
    checks: string[],
    signal: AbortSignal,
  ): Promise<{ undelivered: Undelivered[]; warnings: string[] }>;
}

/** What the markers of a conflict call its two sides. */
export const CONFLICT_SIDES = { ours: 'the branch', theirs: 'your work' };

/** A file that the run keeps up itself, and the function that gives any version of it the form that it should have. */
export interface KeptFile {
  path: string;
  rewrite(text: string): string;
}

export interface WorkspacePort extends FolderPort {
  inFork(worktree: SideWorktree): FolderPort;
  /** The run's private folder. */
  records: string;
  worktrees: WorktreesPort;
  commits: CommitsPort;
  /** Records which files are the user's own, and snapshots the rest. Null where an earlier run's base is gone. */
  takeBase(inherited: Base | null): Promise<Base | null>;
  /** Snapshots the ends of the plan's change, and the files that the last review of it judged, where those still exist. */
  takeChange(): Promise<{ base: Snapshot; head: Snapshot | null; earlierTree: string | null }>;
  /** The snapshot of that name, or else the files of that commit. */
  snapshotOf(commit: string): Promise<Snapshot>;
  /** The run's base with the commits that have come from upstream since. Null when none have. */
  baseWithUpstream(now: GitPosition): Promise<Snapshot | null>;
  /** The paths that differ from HEAD, less the protocol's own. */
  uncommitted(): Promise<string[]>;
  position(): Promise<GitPosition>;
  changes(fromTree: string, toTree: string): Promise<ChangedFile[]>;
  diff(fromTree: string, toTree: string): Promise<string>;
  tampering(baseTree: string, candidateTree: string): Promise<Tampering[]>;
  /** Null when the tree has no such file. */
  readFile(tree: string, path: string): Promise<string | null>;
  /** Those of the paths that are plain files in the tree. */
  readFiles(tree: string, paths: string[]): Promise<Map<string, string>>;
  lineCount(tree: string, path: string): Promise<number | null>;
  /** What the operator wrote and the files now lack, by the snapshot that still has it. */
  lostWork(tree: string): Promise<{ snapshot: Snapshot; paths: string[] }[]>;
  /** Sets the user's ignored files aside, unless that is done. Returns warnings of what it does not cover. */
  backUpIgnored(): Promise<string[]>;
  /** Keeps those of them that the checkout has lost. Returns a warning for each loss so far. */
  rescueIgnored(): Promise<string[]>;
  /** Commits the files of a run that has a branch of its own. Doing it twice is harmless. */
  deliver(
    outcome: Outcome,
    signal?: AbortSignal,
  ): Promise<{ patch?: string; unfinished?: Record<string, string>; warnings: string[] } | undefined>;
  /** Returns the paths at which there was no file before. A warning says where an edited file is kept. */
  writeRecords(files: RecordFiles, alsoIn?: SideWorktree): Promise<string[]>;

  /** Runs the checks on one piece of work with the tests of another. Null where that other changes no test. */
  crossCheck(tested: Submission, tests: Submission, signal: AbortSignal): Promise<CheckResult[] | null>;
  /** Runs the checks on a tree in a copy, so that nothing of the user's is written. */
  checkInCopy(tree: string, signal: AbortSignal): Promise<CheckResult[]>;
  /** Runs the checks in a copy, and in the checkout those that are red there. `lacks`: what the copy did not get. */
  checkBaseline(signal: AbortSignal): Promise<Baseline & { lacks: string[] }>;

  /** Starts on the reviewers' copies in the background, so that they are ready when the author is. */
  warmCopies(): void;
  /** Sets the seat's copy to the candidate. Returns the folder to work in, and the ignored paths that it lacks. */
  prepareCopy(
    seat: Seat,
    candidate: Snapshot & Pick<Submission, 'worktree'>,
    base: Snapshot,
  ): Promise<{ folder: string; lacks: string[] }>;
  removeCopy(role: string): Promise<void>;
  /** The candidate's files that differ in the seat's copy. */
  alterations(seat: Seat, candidate: Snapshot): Promise<string[]>;
}

/** Each of these may be done again after it was cut off, and loses nothing. */
export interface WorktreesPort {
  open(name: string, signal: AbortSignal): Promise<SideWorktree>;
  /** The paths that have changed since it was opened. */
  changed(worktree: SideWorktree): Promise<string[]>;
  /** Rewrites a kept file. If it then says no more than at the worktree's start, it is put back as it was. */
  rewrite(worktree: SideWorktree, file: KeptFile): Promise<void>;
  /**
   * Gives a worktree the checkout's files as its new start, and a change on top, less the paths in `leaveOut`.
   * Conflicts are left in the files, between markers where both sides are text.
   */
  update(
    worktree: SideWorktree,
    change: { from: string; to: string; leaveOut: string[]; kept: KeptFile | null },
    signal: AbortSignal,
  ): Promise<{ worktree: SideWorktree; conflicts: string[] }>;
  /** Has the checkout's dependencies follow the worktree's, where that has changed a manifest or a lockfile. */
  shareDependencies(worktree: SideWorktree, paths: string[], signal: AbortSignal): Promise<void>;
  undelivered(worktree: SideWorktree): Promise<Undelivered[]>;
  collect(worktree: SideWorktree): Promise<string | null>;
  close(worktree: SideWorktree): Promise<string | null>;
}

/** By its `id`, a second try at a commit finds what the first one made. */
export type NamedCommit = CommitRequest & { id: string };

export type CommitAttempt =
  | { kind: 'committed'; commit: string | null; rewritten: string[] }
  | { kind: 'files-refused' | 'subject-refused' | 'failed'; check: CheckResult }
  | { kind: 'entangled'; paths: string[] };

export interface CommitsPort {
  /** The commit that a step made before it was cut off. */
  findEarlierTry(id: string): Promise<string | null>;
  /** Such as a merge, into which a commit would fall. */
  operationUnderWay(): Promise<string | null>;
  /** Commits the run's own changes, and none of the operator's. `leaveOut` are entangled paths to go on without. */
  commit(request: NamedCommit, leaveOut: string[], signal: AbortSignal): Promise<CommitAttempt>;
  /** Adds to the files what changed from one snapshot to another. A conflict changes nothing. */
  merge(
    from: string,
    to: string,
    includes?: (path: string) => boolean,
  ): Promise<{ paths: string[]; conflicts: string[] }>;
  /** Where the files differ from HEAD, less the protocol's own: by the run's changes, and by the operator's. */
  uncommitted(): Promise<{ work: string[]; operators: string[] }>;
  /** The files with the protocol's own, and where the branch stands. */
  restorePoint(): Promise<Base>;
  /** Why the branch cannot go back to a restore point, with what to do. */
  whyNotRewind(point: Base): Promise<string | null>;
  /** Puts the branch and the files back. `tip` is the commit that the branch was at, if it has moved. */
  rewind(point: Base): Promise<Replaced & { tip: string | null }>;
  /** Runs the checks on the files of HEAD, in a copy. */
  checkHead(signal: AbortSignal): Promise<CheckResult[]>;
}

export function folderOf(workspace: WorkspacePort, worktree: SideWorktree | null | undefined): FolderPort {
  return worktree ? workspace.inFork(worktree) : workspace;
}
