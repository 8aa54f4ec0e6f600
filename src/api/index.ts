// All that a protocol may import, as the package `enbanc`. Start with `defineProtocol` and `Run`.

/** Zod, for the forms of options and replies. A protocol needs no package of its own. */
export * as z from 'zod';
export { UsageError } from '../base/errors.ts';
export type { Board, Mark } from '../engine/board.ts';
export type { CheckResult, CheckStanding } from '../engine/evidence-vocabulary.ts';
export type { Change, PlannedTask } from '../engine/plan.ts';
export type {
  Answer,
  AskOptions,
  Attempt,
  Candidate,
  CandidateOptions,
  Choice,
  Choices,
  Decision,
  Ending,
  Escalation,
  Fork,
  ForkOptions,
  Gate,
  Proposal,
  Review,
  Round,
  Run,
  SeatOptions,
  Task,
  TaskOptions,
} from '../engine/run.ts';
export {
  Complaint,
  type Paths,
  type Prompt,
  type ReviewOptions,
  type TurnOptions,
} from '../engine/turn/job.ts';
export type { Verdict } from '../engine/turn/replies/verdict.ts';
export type {
  Base,
  ChangedFile,
  Conversation,
  Decision as RecordedDecision,
  Failure,
  Finding,
  Label,
  Measure,
  Outcome,
  Player,
  Review as ReviewSummary,
  Ruling,
  Seat,
  SideWorktree as Worktree,
  Snapshot,
} from '../engine/vocabulary.ts';
export type { CommitRequest, Committed, StepWorld, World } from '../engine/world.ts';
export { defineProtocol, type Project, type Protocol, type RoleSpec, type Setup } from './protocol.ts';
/** A scoreboard for a protocol with one reviewer and no scores, and where its roles disagree. */
export * as boards from './toolbox/boards.ts';
/** Templates, and the views of a candidate that a prompt shows. */
export * as prompts from './toolbox/prompts.ts';
/** Small helpers for sentences and Markdown. */
export * as prose from './toolbox/prose.ts';
/** Parts for the form of a reply, which take what models really write. */
export * as replies from './toolbox/replies.ts';
/** Git, and paths in a repository. */
export * as repo from './toolbox/repo.ts';
/** The engine's own state and events, for services and recorders. These may change in any release. */
export * as unstable from './toolbox/unstable.ts';
/** Reading what users write, with errors that name the file and the line. */
export * as userInput from './toolbox/user-input.ts';
export { unanimous } from './unanimous.ts';
export { type Cli, defineVerb, type RunHandle, type Screen, type Verb } from './verb.ts';
