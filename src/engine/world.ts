import type { CheckResult } from './evidence-vocabulary.ts';
import type {
  Candidate,
  ChangedFile,
  Conversation,
  GitPosition,
  Player,
  Seat,
  SideWorktree,
  Snapshot,
} from './vocabulary.ts';

/** All that may differ from one resume to the next. Only a step, or a hook of a turn, is handed it. */
export interface World {
  /** The root of the scope's files: the checkout, or in a fork its worktree. */
  root: string;
  /** The folder under `root` in which the roles work. */
  folder: string;
  /** The root of the checkout, also in a fork. */
  checkout: string;
  /** The run's private folder. */
  records: string;
  /** Aborts when what the step does is no longer wanted. */
  signal: AbortSignal;

  /** Keeps the scope's files as they are. `label` is a word for the name of its ref. */
  snapshot(label: string): Promise<Snapshot>;
  /** The id of the scope's files as they are. */
  currentTree(): Promise<string>;
  /** Puts the scope's files back as in a snapshot, and tells the operator how to get back what that replaced. */
  restore(target: Snapshot): Promise<void>;
  changes(fromTree: string, toTree: string): Promise<ChangedFile[]>;
  diff(fromTree: string, toTree: string): Promise<string>;
  /** Null when the tree has no such file. */
  readFile(tree: string, path: string): Promise<string | null>;
  /** Where the checkout's HEAD is. */
  position(): Promise<GitPosition>;
  /**
   * Writes some of the setup's `files` in the checkout. Unlike those of `run.write`, a rewind does not put them back.
   * With `untilRewind`, the next one removes them.
   */
  writeRecords(files: Record<string, string | null>, how?: { untilRewind?: boolean }): Promise<void>;
  /** The paths that have changed in a fork's worktree since it was opened. */
  changedIn(worktree: SideWorktree): Promise<string[]>;
  /** Snapshots a fork's worktree, and returns that commit. Null when its files are as at its start. */
  workIn(worktree: SideWorktree): Promise<string | null>;
  /** The paths that the checks are known to write. */
  checkOutput(): string[];

  /** A seat as it is now, after any reassignment or fallback. */
  seat(role: string): Seat;
  /** Who took the role's latest turn, whoever has the seat by now. Before its first, who is seated. */
  lastPlayer(role: string): Player;
  /** The same for every role, with the model that was served where the agent tells. */
  players(): Record<string, Player>;
  /** Those of the roles that remember. A later run carries them on if its setup names them. */
  conversations(): Record<string, Conversation>;

  /** Journals a value at once. Unlike a step's result, it is never taken back. */
  keep(name: string, value: unknown): void;
  /** The value that `keep` last got under that name. */
  recall<Value>(name: string): Value | undefined;
  /** Adds a warning to the screen and the receipt. */
  warn(text: string): void;
}

/** What a step is handed. Only a step may commit, since a commit may have to wait for the operator. */
export type StepWorld = World & Commits;

/** The one way in which a protocol commits. What only the operator can settle is asked before any of these returns. */
export interface Commits {
  /**
   * Commits the run's changes on the checkout's HEAD, and none of the operator's. With a `gate`, it commits the files
   * that passed it or refuses. Without one it is a checkpoint, which the setup must declare.
   */
  commit(request: CommitRequest & { gate?: { key: string } }): Promise<Committed>;
  /** Adds what changed from `base` to `commit` to the checkout, as a checkpoint. A conflict or a refusal changes nothing. */
  land(
    request: CommitRequest & { base: string; commit: string },
  ): Promise<Committed & { conflicts: string[] }>;
  /** Where the checkout differs from HEAD: by the run's own changes, and by the operator's. */
  uncommitted(): Promise<{ work: string[]; operators: string[] }>;
  /** What has changed since a candidate, but for the doings of the checks and of the user's hooks. */
  changedSince(candidate: Candidate): Promise<string[]>;
  /** Where HEAD is not the candidate that passed, runs the checks on HEAD. Returns the first that is red. */
  checkCommitted(candidate: Candidate, how?: Pick<CommitRequest, 'branch'>): Promise<CheckResult | null>;
}

/** What to commit, and where. */
export interface CommitRequest {
  message: string;
  /** Which paths, from the root, the commit may change. By default, all. */
  includes?(path: string): boolean;
  /** Folds the commits since this one into the new one; null, all of them. */
  parent?: string | null;
  /** It will not stay on the branch, so it skips the user's hooks and signing. */
  isInterim?: boolean;
  /** The branch that the checkout must be on. By default, the one on which the run began. */
  branch?: string;
}

/** What became of a commit. With no `commit`, no `refusal` and nothing `changed`, there was nothing to commit. */
export interface Committed {
  commit: string | null;
  /** A hook has refused the files, or a check fails on the commit. The author's next brief has it. */
  refusal: CheckResult | null;
  /** The files that have changed since the gate, so that nothing was committed. They need another gate. */
  changed: string[];
}
