import type { Board } from './board.ts';
import type { CheckStanding } from './gate/baseline.ts';
import type { Expectation } from './gate/candidate.ts';
import type { Escalation } from './gate/escalation.ts';
import type { RulingJob } from './gate/hear-rulings.ts';
import type { Offer } from './gate/submission.ts';
import type { Answer, Question } from './questions.ts';
import type { Seating } from './scope/seats.ts';
import type { StepWorld } from './scope/world.ts';
import type { DecidedGate } from './state/state.ts';
import type { Attempted, Brief, Paths, Reviewed, ReviewJob, WorkJob } from './turn/job.ts';
import type {
  Base,
  Candidate,
  Conversation,
  Decision,
  Label,
  Player,
  Seat,
  SideWorktree,
  Submission,
} from './vocabulary.ts';

/**
 * What a protocol is written against. Each method is a step: its result is journalled, so on resume
 * it returns at once. Pauses, retries, limits and the guards all live behind these methods. A `key`
 * names a step, and must be the same on every resume and unique in the run.
 */
export interface Run extends SideWork {
  id: string;
  /** The files that every candidate is compared with. */
  base: Base;
  task: string;
  /** What the protocol's `configure` returned. */
  settings: unknown;
  checks: CheckStanding[];
  /** The skills that a job may name. */
  skills: { name: string; description: string; folder: string }[];
  /** The seats of a stage, as planned. */
  seats(stage: string): Seat[];
  /** Yields iterations until the cap. An attached operator may then grant more. Positions count from 1. */
  iterations(labelOf?: (position: number) => Label): AsyncIterable<Iteration>;
  /** Begins the next iteration, for a protocol that keeps caps of its own. */
  begin(label: Label): Promise<Iteration>;
  /** Reads or changes the world, once. Cut off midway, it runs again. Its result must be plain JSON. */
  step<Result>(key: string, work: (world: StepWorld) => Promise<Result> | Result): Promise<Result>;
  /** Waits for the operator. Stopping the run is always among the choices. */
  ask(key: string, question: Pick<Question, 'kind' | 'text' | 'detail' | 'choices'>): Promise<Answer>;
  /** Runs the checks on the checkout, outside any gate. */
  check(key: string): Promise<Candidate['checks']>;
  /** Sets the scoreboard. It is no step: call it at every change, and only the board that stands is journalled. */
  show(board: Board): void;
  /** Those of the roles that remember, for a later run to carry on. */
  conversations(key: string): Promise<Record<string, Conversation>>;
  /** Who took each role's last turn, with the model that was served where the agent tells. */
  players(key: string): Promise<Record<string, Player>>;
  /** The local date, as `YYYY-MM-DD`. */
  today(key: string): Promise<string>;
  /** Writes the protocol's own files in the checkout, by path from its root. Null removes one. */
  writeRecords(key: string, files: Record<string, string | null>): Promise<void>;
  /** Gives the operator a report. */
  announce(key: string, markdown: string): Promise<void>;
}

/** Work that goes on side by side, away from the checkout and from the gate. A seat takes one turn at a time. */
export interface SideWork {
  /** Opens a pane for one more role. */
  seat(key: string, seating: Seating): Promise<void>;
  unseat(key: string, role: string): Promise<void>;
  /** A worktree with the checkout's files and dependencies as they are. `name` is unique in the run, and fit for a branch. */
  openWorktree(key: string, name: string): Promise<SideWorktree>;
  /** Snapshots a worktree's files. Null when they are as at its start. */
  collect(key: string, worktree: SideWorktree): Promise<string | null>;
  /** Removes a worktree and its branch. Returns the snapshot that keeps its work, if it had any. */
  closeWorktree(key: string, worktree: SideWorktree): Promise<string | null>;
  /** Makes a snapshot or a commit ready for `review`, in the iteration that is at work. */
  submit(key: string, offer: Offer): Promise<Submission>;
  /** Records that the operator has accepted the submission with this label, over its open blockers. */
  waive(key: string, label: string, reason: string): Promise<void>;
  /** A turn in a throwaway copy of a submission. The protocol acts on it: it has no part in any gate. */
  review<Raw = string, Reply = Raw>(
    role: string,
    submission: Submission,
    job: ReviewJob<Raw, Reply>,
  ): Promise<Reviewed<Reply> | null>;
}

/**
 * One candidate and its gate. Nothing else may be at work between `examine` and the gate's effect: a stale review,
 * a waiver or a second opinion takes steps after the candidate back, and ends every running turn.
 */
export interface Iteration {
  number: number;
  /** A turn that is no review. */
  work<Raw = string, Reply = Raw>(role: string, job: WorkJob<Raw, Reply>): Promise<Reply>;
  /** The same, but a failure comes back in place of a retry or a question. A rate limit still waits, and `BLOCKED:` asks. */
  attempt<Raw = string, Reply = Raw>(role: string, job: WorkJob<Raw, Reply>): Promise<Attempted<Reply>>;
  /** Runs the checks and snapshots the work. `claim` is what the author said of it. */
  examine(claim: string, expectation?: Expectation): Promise<Candidate>;
  /** The files as a candidate with no checks, where what is judged is not code. */
  snapshot(): Promise<Candidate>;
  /** False when a red check has decided the gate, unless the operator asks for the reviews all the same. */
  isWorthJudging(candidate: Candidate): boolean;
  /** A turn with no vote, only to rule on earlier blockers. It is not taken where there are none. */
  hearRulings(role: string, candidate: Candidate, job: RulingJob): Promise<void>;
  /** A stage's seats, with the second opinions that the operator asked for. The gate hears those that are left out. */
  panel(stage: string): Seat[];
  /** Null if the operator went on without the seat. */
  review<Raw = string, Reply = Raw>(
    role: string,
    candidate: Candidate,
    job: ReviewJob<Raw, Reply>,
  ): Promise<Reviewed<Reply> | null>;
  /** After a review in the checkout: the candidate for the gate, with what the reviewer was allowed to write. */
  amend(candidate: Candidate, mayWrite: Paths): Promise<Candidate>;
  /** A role's view, which an escalation then shows. Null if it could give none. */
  position(role: string, candidate: Candidate, brief: Brief): Promise<string | null>;
  /** Lets a decision take effect, once the checks, the operator and the files allow it. */
  gate(candidate: Candidate, decision: Decision): Promise<DecidedGate>;
  /** In place of `gate`: the operator decides first. */
  escalate(
    candidate: Candidate,
    decision: Decision,
    escalation: Escalation,
  ): Promise<{ gate: DecidedGate; answer: Answer }>;
}
