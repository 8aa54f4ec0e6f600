import * as z from 'zod';
import { countSchema } from './board.ts';
import { checkResultSchema, evidenceSchema, proofSchema, tamperingSchema } from './evidence-vocabulary.ts';

export const playerSchema = z.object({ agent: z.string(), model: z.string().nullable() });
export type Player = z.infer<typeof playerSchema>;

/** A seat in a protocol, and who sits in it. */
export const seatSchema = z.object({
  role: z.string(),
  /** Authors change the work, reviewers judge it, and advisers read the reviews. */
  part: z.enum(['author', 'reviewer', 'adviser']),
  /** The protocol's own word for the seat, such as a judge's type. */
  kind: z.string(),
  /** The seat's place in the pipeline. Seats of one stage work side by side. */
  stage: z.string(),
  access: z.enum(['read', 'probe', 'write']),
  ...playerSchema.shape,
  /** Who takes over at a rate limit, in order. */
  fallback: z.array(playerSchema),
  skills: z.array(z.string()),
  /** The text of the role's `prompt_file`. */
  focus: z.string().optional(),
  /** It keeps one conversation across its turns. */
  remembers: z.boolean(),
  /** The agent shows its own TUI, if it has one. */
  interactive: z.boolean(),
  /** The further agents of a role that was given a list. Seats like a pooled one are spread over them. */
  alternates: z.array(playerSchema).optional(),
  /** It takes no turn and has no pane itself: seats like it come and go. */
  pooled: z.boolean().optional(),
  /** The role whose part this seat plays: it was added during the run, or is the second of a role that has a count. */
  like: z.string().optional(),
  /** A reviewer that works in the checkout, so no copy is made ready for it. */
  inCheckout: z.boolean().optional(),
  /** The id of the task that it works on, in a run of many. */
  task: z.string().optional(),
});
export type Seat = z.infer<typeof seatSchema>;

/** An agent's memory across turns. `handle` is the agent's own name for it, where it has one. */
export const conversationSchema = z.object({
  id: z.string(),
  agent: z.string(),
  handle: z.string().nullable(),
});
export type Conversation = z.infer<typeof conversationSchema>;

/** What a protocol calls an iteration: `design v2`, and `v2` above a column. */
export const labelSchema = z.object({ name: z.string(), short: z.string() });
export type Label = z.infer<typeof labelSchema>;

export const changedFileSchema = z.object({
  /** From the repository's root. */
  path: z.string(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  renamedFrom: z.string().optional(),
  /** Lines; null for a binary file. */
  added: z.number().nullable(),
  removed: z.number().nullable(),
});
export type ChangedFile = z.infer<typeof changedFileSchema>;

export const snapshotSchema = z.object({ tree: z.string(), commit: z.string() });
export type Snapshot = z.infer<typeof snapshotSchema>;

export const gitPositionSchema = z.object({
  head: z.string().nullable(),
  branch: z.string().nullable(),
  stash: z.string().nullable(),
});
export type GitPosition = z.infer<typeof gitPositionSchema>;

/** The files, and where the user's repository stood beside them. */
export const baseSchema = snapshotSchema.extend({ position: gitPositionSchema });
export type Base = z.infer<typeof baseSchema>;

/** Work that the checks or the judges saw, and that would not be delivered. */
export const undeliveredSchema = z.object({
  paths: z.array(z.string()),
  /** A sentence that says why, and names some of the paths. */
  summary: z.string(),
  /** What the author can do about it, and any evidence. */
  detail: z.string(),
});
export type Undelivered = z.infer<typeof undeliveredSchema>;

export const candidateSchema = baseSchema.extend({
  iteration: z.number(),
  /** What it is compared with, where that is not the run's base: its scope has its own, or commits have come from upstream. */
  base: snapshotSchema.optional(),
  /** Its `base` is its scope's. */
  hasOwnBase: z.boolean().optional(),
  /** Against its base. */
  files: z.array(changedFileSchema),
  checks: z.array(checkResultSchema.extend({ advisory: z.boolean() })),
  /** Paths that the checks are known to rewrite. */
  rewritten: z.array(z.string()),
  tampering: z.array(tamperingSchema),
  evidence: evidenceSchema.optional(),
  /** The proofs that are still red, and that its author does not accept, with the author's reason. */
  disputes: z.array(z.object({ id: z.string(), reason: z.string() })).optional(),
  undelivered: z.array(undeliveredSchema).optional(),
  /** What has happened beside the change, such as uncommitted work that is gone. */
  warnings: z.array(z.string()),
  /** The author has changed nothing. */
  empty: z.boolean(),
  /** What is judged is a design in the author's reply, not the files. */
  isDesign: z.boolean().optional(),
  /** It is the change that the run was started to review. It is checked in a copy, and need not be the files on disk. */
  isExisting: z.boolean().optional(),
});
export type Candidate = z.infer<typeof candidateSchema>;

/** A worktree in which a fork works. `folder` is the run's subfolder in it. */
export const sideWorktreeSchema = z.object({
  name: z.string(),
  root: z.string(),
  folder: z.string(),
  branch: z.string(),
  /** The snapshot of its files as it was opened. */
  startCommit: z.string(),
  startTree: z.string().optional(),
  /** The commit on which its branch began. */
  head: z.string().optional(),
});
export type SideWorktree = z.infer<typeof sideWorktreeSchema>;

/** A commit that is reviewed on its own, while other work goes on. Its `files` are against its own base. */
export const submissionSchema = candidateSchema.extend({
  key: z.string(),
  label: z.string(),
  base: snapshotSchema,
  /** It is a fork's, so what is found in it concerns the whole work only once it is adopted. */
  isApart: z.boolean().optional(),
  /** That fork's, whose ignored files its copies get. */
  worktree: sideWorktreeSchema.optional(),
});
export type Submission = z.infer<typeof submissionSchema>;

export const findingSchema = z.object({
  text: z.string(),
  blocking: z.boolean(),
  file: z.string().optional(),
  line: z.number().optional(),
  id: z.string().optional(),
  proof: proofSchema.optional(),
});
export type Finding = z.infer<typeof findingSchema>;
export type Citation = Pick<Finding, 'file' | 'line'>;

/** A reviewer's answer on an open blocker. */
export const rulingSchema = z.object({ id: z.string(), stands: z.boolean(), why: z.string().optional() });
export type Ruling = z.infer<typeof rulingSchema>;

/** An open blocker in a reviewer's brief. `isTouched`: the file that it cites has changed since it last stood. */
export const shownSchema = z.object({ id: z.string(), isTouched: z.boolean() });
export type Shown = z.infer<typeof shownSchema>;

/** One role's view of one candidate, in the form that every screen can draw. */
export const reviewSchema = z.object({
  /** Null for an adviser, who has no vote. */
  vote: z.enum(['pass', 'fail']).nullable(),
  score: z.number().nullable(),
  scores: z.record(z.string(), z.number()),
  summary: z.string(),
  findings: z.array(findingSchema),
  /** The engine reads those of a JSON reply itself. */
  rulings: z.array(rulingSchema).optional(),
});
export type Review = z.infer<typeof reviewSchema>;

export const recordedFindingSchema = findingSchema.extend({
  /** The same whenever the finding is raised again. */
  id: z.string(),
  /** Why its file or line is not in the candidate. */
  unverified: z.string().nullable(),
  /** It had been waived when the review was given. */
  waived: z.boolean(),
});
export type RecordedFinding = z.infer<typeof recordedFindingSchema>;

/** A review once the engine has checked its citations and entered its findings in the ledger. */
export const recordedReviewSchema = reviewSchema.extend({
  findings: z.array(recordedFindingSchema),
  /** It votes to fail over nothing but waived findings, so the vote does not count against the work. */
  excused: z.boolean(),
  /** It may close what others have raised. */
  overrules: z.boolean().optional(),
  /** It covers only one part of a large change. */
  part: z.object({ number: z.number(), files: z.array(z.string()) }).optional(),
});
export type RecordedReview = z.infer<typeof recordedReviewSchema>;

/** A figure of the whole panel against its bound, such as the overall score. */
export const measureSchema = z.object({
  name: z.string(),
  value: z.number(),
  bound: z.number(),
  wanted: z.enum(['at-least', 'at-most']),
  met: z.boolean(),
});
export type Measure = z.infer<typeof measureSchema>;

/** What a protocol's rules make of a candidate. */
export const decisionSchema = z.object({
  passed: z.boolean(),
  /** A stable word for scripts, such as `low_score`; null on a pass. */
  reason: z.string().nullable(),
  /** The same for a person, with its figures: `safety 0.40 < 0.80`. */
  explanation: z.string(),
  /** The reviewers disagree: a break on dissent stops here. */
  dissent: z.boolean(),
  /** Ranks the candidates of a run, where the protocol has a score. */
  score: z.number().nullable(),
  measures: z.array(measureSchema),
  counts: z.array(countSchema).optional(),
  warnings: z.array(z.string()),
});
export type Decision = z.infer<typeof decisionSchema>;

/** The rows of the scoreboard. */
export const criterionSchema = z.object({ name: z.string(), floor: z.number().nullable() });
export type Criterion = z.infer<typeof criterionSchema>;

export const outcomeSchema = z.enum(['accepted', 'overridden', 'rejected', 'stopped']);
export type Outcome = z.infer<typeof outcomeSchema>;

export const breakModeSchema = z.enum(['gate', 'dissent', 'never']);
export type BreakMode = z.infer<typeof breakModeSchema>;

export const overrideSchema = z.object({ passed: z.boolean(), reason: z.string() });
export type Override = z.infer<typeof overrideSchema>;

/** Why a turn gave no result. It is never a verdict on the work. */
export const failureSchema = z.object({
  kind: z.enum([
    'not-started',
    'crash',
    'no-result',
    'deadline',
    'login',
    'quota',
    'rate-limit',
    'interrupted',
    'lost-conversation',
    'context-overflow',
    'refused',
    'invalid-result',
    'altered-candidate',
    'blocked',
    'dialog',
    'halted',
  ]),
  message: z.string(),
  lastLines: z.array(z.string()),
  retryAfterMs: z.number().optional(),
});
export type Failure = z.infer<typeof failureSchema>;

/** What is known of a turn, however it ended. Null is unknown, never zero. */
export const turnFactsSchema = z.object({
  usage: z.object({
    inputTokens: z.number().nullable(),
    outputTokens: z.number().nullable(),
    costUsd: z.number().nullable(),
  }),
  servedModel: z.string().nullable(),
  conversationHandle: z.string().nullable(),
  /** The watchdog's advice that did not reach the agent, for its next brief. */
  undeliveredAdvice: z.array(z.string()),
  elapsedMs: z.number(),
});
export type TurnFacts = z.infer<typeof turnFactsSchema>;
