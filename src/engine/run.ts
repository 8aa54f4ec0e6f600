import type { Board } from './board.ts';
import type { CheckResult, CheckStanding } from './evidence-vocabulary.ts';
import type { Change } from './plan.ts';
import type { Paths, Prompt, ReviewOptions, TurnOptions } from './turn/job.ts';
import type { Verdict } from './turn/replies/verdict.ts';
import type {
  Base,
  Candidate as Examined,
  Failure,
  Label,
  Override,
  Player,
  Decision as RecordedDecision,
  RecordedFinding,
  Seat,
  SideWorktree,
} from './vocabulary.ts';
import type { CommitRequest, Committed, StepWorld } from './world.ts';

/**
 * What a protocol is written against. The result of each method is journalled. On a resume, `play` is called again
 * from the top, and what has finished returns at once. So `play` must do the same each time: the clock, random
 * numbers, files and git belong inside `step`.
 */
export interface Run<Role extends string = string, Options = unknown, Settings = unknown> {
  /** The run's id, as `enbanc list` shows it. */
  readonly id: string;
  /** What is to be done. A fork or a call may have a task of its own. */
  readonly task: string;
  /** The protocol's `options`, from its table in the config and from its flags. */
  readonly options: Options;
  /** The `settings` that the protocol's `prepare` returned. */
  readonly settings: Settings;
  /** The files that candidates are compared with. */
  readonly base: Base;
  /** In a protocol that `reviews`: the change that its first candidate is, unless an author works first. Null after `enbanc amend`. */
  readonly change: Change | null;
  /** What `enbanc amend` has added, where `play` is called for that. Enbanc puts it in every brief itself. */
  readonly amendment: string | null;
  /** The user's checks, and how each stood before any work. */
  readonly checks: CheckStanding[];
  /** The skills that a turn may name. */
  readonly skills: { name: string; description: string; folder: string }[];

  /**
   * Yields up to `most` rounds, each with one gate. `--max-iterations` and the setup's `maxRounds` take the place of
   * `most`, which is 10 by default. At the cap, an attached operator may grant more. `labelOf` counts from 1.
   */
  rounds(most?: number, labelOf?: (position: number) => Label): AsyncIterable<Round<Role, Options, Settings>>;
  /** Begins one round, for a protocol that keeps caps of its own. */
  round(label: Label): Promise<Round<Role, Options, Settings>>;
  /** Names a branch of work that goes on beside others. Without one, which branch is first would decide whose result is whose. */
  scope(name: string): Run<Role, Options, Settings>;
  /** Opens a worktree with the files as they are. Its roles get panes of their own, and nothing in it touches the checkout. */
  fork(name: string, how?: ForkOptions): Promise<Fork<Role, Options, Settings>>;
  /**
   * Does `work` for each of the setup's `tasks`, in a fork of its own, as those that it depends on have passed. A task
   * passes by `merge`, and the run is accepted if all do. One that fails or waits holds up only its dependents.
   */
  tasks(work: (task: Task<Role, Options, Settings>) => Promise<unknown>, how?: TaskOptions): Promise<void>;
  /** Plays one of the protocols that the setup `calls`, on what has not passed a gate yet. Null if none of its work passed. */
  call(protocol: string, given?: { task?: string }): Promise<Gate | null>;

  /** Has a role do a job, and returns its reply. A failure is retried, and then put to the operator. */
  turn<Raw = string, Reply = Raw>(role: Role, prompt: Prompt, how?: TurnOptions<Raw, Reply>): Promise<Reply>;
  /** As `turn`, but a failure comes back to the protocol. A rate limit still waits, and `BLOCKED:` still asks. */
  attempt<Raw = string, Reply = Raw>(
    role: Role,
    prompt: Prompt,
    how?: TurnOptions<Raw, Reply>,
  ): Promise<Attempt<Reply>>;
  /** Opens a pane for one more agent in a role, and returns the name to give `turn` or `reviewBy`. */
  seat(role: Role, how?: SeatOptions): Promise<Role>;
  /** Closes the pane that `seat` opened. */
  unseat(name: Role): Promise<void>;

  /** Runs the checks, and snapshots the work. If no file has changed, the operator is asked. */
  candidate(how?: CandidateOptions): Promise<Candidate>;
  /** Asks the operator about a candidate that was taken with `mayBeEmpty`, if it is empty after all. */
  requireChange(candidate: Candidate): Promise<void>;
  /** After a review in the checkout: the candidate with what its reviewer wrote in `mayWrite`, checked again. */
  amend(candidate: Candidate, mayWrite: Paths): Promise<Candidate>;
  /** Runs the checks outside any gate. */
  check(): Promise<Candidate['checks']>;

  /**
   * Has every seat of a role review the candidate side by side, each in a throwaway copy, with any second opinions
   * that the operator asked for. Where a red check has decided the gate already, nobody is paid and the list is empty.
   */
  review<Raw = Verdict, Reply = Raw>(
    role: Role,
    candidate: Candidate,
    prompt: Prompt,
    how?: ReviewOptions<Raw, Reply>,
  ): Promise<Review<Reply>[]>;
  /** Has one seat review the candidate, whatever the checks say. With `maySkip`, null if the operator went on without it. */
  reviewBy<Raw = Verdict, Reply = Raw>(
    seat: Role | Seat,
    candidate: Candidate,
    prompt: Prompt,
    how?: ReviewOptions<Raw, Reply> & { maySkip?: false },
  ): Promise<Review<Reply>>;
  reviewBy<Raw = Verdict, Reply = Raw>(
    seat: Role | Seat,
    candidate: Candidate,
    prompt: Prompt,
    how: ReviewOptions<Raw, Reply> & { maySkip: boolean },
  ): Promise<Review<Reply> | null>;
  /** The seats of a stage, with the second opinions on the latest candidate. The gate hears any that the protocol leaves out. */
  panel(stage: string): Seat[];
  /** Hears the second opinions that the protocol has left out, as the gate would, and returns all that were given. */
  secondOpinions(candidate: Candidate): Promise<Pick<Review, 'role' | 'passed'>[]>;
  /** False when a red check has decided the gate, unless the operator asks for the reviews all the same. */
  isWorthJudging(candidate: Candidate): boolean;
  /** Has a reviewer rule on earlier blockers, with no vote. No turn is taken where there are none. */
  hearRulings(
    role: Role,
    candidate: Candidate,
    how: Required<Pick<ReviewOptions, 'job' | 'rulesOn'>>,
  ): Promise<void>;
  /** A role's view, which an escalation then shows. Null if it could give none. */
  position(role: Role, candidate: Candidate, prompt: Prompt): Promise<string | null>;

  /**
   * Lets a decision take effect. A red check fails it, and an open blocker, tampering or an undelivered note holds it
   * for the operator. With `escalate`, the operator decides first. In a fork that is no task's, whatever would hold a gate fails it.
   */
  gate<Id extends string = never>(
    candidate: Candidate,
    decision: Decision,
    how?: { escalate?: Escalation<Id> | null },
  ): Promise<Gate<Id>>;

  /** Waits for the operator. Stopping the run is always among the choices. */
  ask<Id extends string>(text: string, choices: Choices<Id>, how?: AskOptions): Promise<Answer<Id>>;

  /** Reads or changes the world, once. Cut off midway, it runs again. Its result must be plain JSON. */
  step<Result>(name: string, work: (world: StepWorld) => Promise<Result> | Result): Promise<Result>;

  /** Runs the checks on one fork's candidate with the tests of another's. Null where that other has changed no test. */
  crossCheck(tested: Candidate, tests: Candidate): Promise<CheckResult[] | null>;
  /**
   * Settles which of some forks' candidates goes on, once in a run and at the end of a round of its own. The operator
   * may pick another at any time: the checkout is then put back, and `play` goes on again from here.
   */
  pick(candidates: Candidate[], proposal: Proposal): Promise<Candidate>;
  /** Adds a fork's candidate to the checkout's files, where it still needs a gate. A conflict changes nothing. */
  adopt(candidate: Candidate): Promise<{ conflicts: string[] }>;
  /** Commits the files that passed a gate, through the user's hooks, or refuses. The setup must declare `commits`. */
  commit(gate: Gate<string>, message: string, how?: Pick<CommitRequest, 'branch'>): Promise<Committed>;

  /** Sets the protocol's own scoreboard. Call it at every change: only the board that stands is journalled. */
  show(board: Board): void;
  /** Sets the stages of the latest round, where they are not the setup's `pipeline`. In a fork it does nothing. */
  showPipeline(stages: string[]): void;
  /**
   * Gives the operator a document to read, such as a plan, in place of the last one of that title. Null takes it away.
   * It is no step, so it may be called anywhere, and it is journalled only when its text changes.
   */
  showDocument(title: string, markdown: string | null): void;
  /** Gives the operator a report, in Markdown. */
  report(markdown: string): Promise<void>;
  /** Adds a warning to the screen and the receipt. The same text counts once. */
  warn(text: string): Promise<void>;
  /** Writes some of the setup's `files`, by path from the root. Null removes one. A rewind puts them back. */
  write(files: Record<string, string | null>): Promise<void>;
}

/** One try at the task: work, a candidate, reviews and a gate. Screens call it an iteration. */
export interface Round<Role extends string = string, Options = unknown, Settings = unknown>
  extends Run<Role, Options, Settings> {
  /** As screens show it. Numbers are never used twice, so after a rewind some are missing. */
  readonly number: number;
}

/** Work in a worktree of its own. It reaches the checkout only through `adopt`. */
export interface Fork<Role extends string = string, Options = unknown, Settings = unknown>
  extends Run<Role, Options, Settings> {
  readonly worktree: SideWorktree;
  /** Removes the worktree and its panes, as the end of the run does. Returns the snapshot that keeps its work, if it had any. */
  close(): Promise<string | null>;
}

/** One of many tasks, in a fork that began with the work of those that have passed. Its gates may ask the operator. */
export interface Task<Role extends string = string, Options = unknown, Settings = unknown>
  extends Run<Role, Options, Settings> {
  /** As the setup listed it. */
  readonly item: { id: string; text: string; passedIn: string | null };
  /**
   * Puts the work that passed the gate on top of the run's branch, runs the checks on that, and commits it. At a conflict or
   * a red check it returns false: the worktree then has the merged files, the next briefs say why, and the work needs a
   * new gate. With no gate, the work is the item's `passedIn`.
   */
  merge(gate: Gate | null, message: string): Promise<boolean>;
}

/** How `tasks` keeps their list. */
export interface TaskOptions {
  /** Returns any version of the setup's `taskList` with just these tasks ticked. It undoes an author's ticks too. */
  tick?(text: string, passed: string[]): string;
}

/** The candidate that a protocol's rules prefer. */
export interface Proposal {
  best: Candidate;
  /** A sentence for the operator. */
  why: string;
  /** It was close, so a break on dissent stops here. */
  dissent?: boolean;
}

/** How `fork` opens a worktree. */
export interface ForkOptions {
  task?: string;
  /** What screens call its panes and candidates. By default, its name. */
  label?: string;
}

/** How `seat` fills a pane. */
export interface SeatOptions {
  /** The seat's name. In a fork, it is the role's and the fork's by default, and the role's turns there go to it. */
  as?: string;
  /** By default, whoever plays the role now. */
  player?: Player;
  /** Who takes over at a rate limit, in order. */
  fallback?: Player[];
  /** Its place in the pipeline. By default, the role's. */
  stage?: string;
}

/** A reply, or why there is none. */
export type Attempt<Reply> = { reply: Reply; failure: null } | { reply: null; failure: Failure };

/** A snapshot of the work, with the files that it changes and the results of the checks. */
export type Candidate = Examined & {
  /** Names it in the journal. */
  key: string;
  /** No check stands against it. */
  green: boolean;
};

/** What `candidate` takes, and what it expects of it. */
export interface CandidateOptions {
  /** What the author said of the work. By default, the last reply of an author. */
  claim?: string;
  /** No code was expected, so an empty change is no question. */
  mayBeEmpty?: boolean;
  /** The tree from which this piece of work began, where that is not the base. */
  since?: string;
  /** What is judged is a design in the author's reply. No check runs, and its gate passes no change to a file. */
  design?: boolean;
  /** A commit to review on its own while other work goes on, in place of the files. No check runs on it. */
  part?: { label: string; commit: string; base: string };
}

/** One seat's view of a candidate, with the operator's waivers applied. */
export interface Review<Reply = Verdict> {
  role: string;
  /** The key of the candidate that it is of. */
  candidate: string;
  /** Who gave it. */
  player: Player;
  /** It approves or is `excused`, and has proved no fault. */
  passed: boolean;
  /** It objects to nothing but waived findings, so its vote must not count against the work. */
  excused: boolean;
  score: number | null;
  summary: string;
  findings: RecordedFinding[];
  /** Those of its proofs that reproduced, as red checks whose output is written for the author. */
  proofs: Candidate['checks'];
  /** As the agent gave it, less the waived items of its `findings`, where it has that list. */
  reply: Reply;
}

/** What a protocol's rules make of a candidate. `unanimous` makes one from reviews. */
export type Decision = Pick<RecordedDecision, 'passed' | 'explanation'> &
  Partial<RecordedDecision> & {
    /** The keys of the candidates whose reviews it rests on. The gate refuses any but its own. */
    reviewed?: string[];
  };

/** The decision on a candidate, as it took effect. `play` returns one that passed to have the run accepted. */
export interface Gate<Id extends string = string> {
  /** Names it in the journal. */
  key: string;
  passed: boolean;
  /** The protocol's decision, or what the checks or the operator put in its place. */
  decision: RecordedDecision;
  override: Override | null;
  /** What the operator chose, where the gate was escalated. */
  answer: Answer<Id> | null;
  /** For the author's next prompt: the red checks, the reviews and the operator's reason. */
  feedback: string;
}

/** A gate that the operator decides. Its guards still hold, so go by the gate's `passed` and not by the answer. */
export interface Escalation<Id extends string = string> {
  text: string;
  detail?: string;
  choices: Choices<Id>;
}

/** The answers that a question allows: a label, or a `Choice`, by the id that `enbanc answer` takes. */
export type Choices<Id extends string = string> = Record<Id, string | Choice>;

/** An answer that needs more than its label. */
export interface Choice {
  label: string;
  /** The operator must give some words with it. */
  needs?: 'text';
  /** By it the operator takes work that has not passed, so the run can end as `overridden` at best. */
  accepts?: boolean;
}

/** What goes with a question. */
export interface AskOptions {
  /** A stable word for scripts. By default, `question`. */
  kind?: string;
  /** The evidence. */
  detail?: string;
  /** The part whose blockers a choice that `accepts` waives. Without one, such a choice takes the files as they are. */
  about?: Candidate;
}

/** What the operator chose, with their words if they gave any. */
export interface Answer<Id extends string = string> {
  choice: Id;
  text: string | null;
}

/** What `play` returns: the gate that passed, `stopped` to end the run with no verdict, or nothing if the work is rejected. */
// biome-ignore lint/suspicious/noConfusingVoidType: a `play` that runs off its end returns void.
export type Ending = Gate | 'stopped' | null | void;
