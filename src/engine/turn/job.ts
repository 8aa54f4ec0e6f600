import type { z } from 'zod';
import type { World } from '../scope/world.ts';
import type { Citation, Failure, Review, Seat, SideWorktree } from '../vocabulary.ts';

/**
 * `isFresh`: the role has no conversation to continue, so the brief must carry all that it should know.
 * `diff`: what a reviewer is to judge, against its base.
 */
export type Brief = string | ((context: { isFresh: boolean; diff: string }) => string);

/** Files and folders from the root, or a test of such a path. */
export type Paths = string[] | ((path: string) => boolean);

/** What a protocol asks of a role in one turn. `Raw` is the agent's result, and `Reply` the step's. */
export interface Job<Raw = string, Reply = Raw> {
  job: string;
  /** Tells this turn from another of the same role and job, in one iteration or on one candidate. */
  name?: string;
  /** Turns of one group are released by one press of `step`. */
  group?: string;
  brief: Brief;
  /** Without one, the result is text. */
  schema?: z.ZodType<Raw>;
  /** Skills for this turn, beside those of the seat. */
  skills?: string[];
  /** Narrower than the seat's own. */
  access?: Seat['access'];
  env?: Record<string, string>;
  /** The only variables of the user's that the agent gets. `NAME_*` stands for a prefix. */
  inherits?: string[];
  /** For the attendant, where an external client takes the turn. */
  instruction?: unknown;
  /** In the checkout, a change to anything else is put to the operator. */
  mayWrite?: Paths;
  /** Runs before every try at the turn. */
  prepare?(world: World): Promise<void> | void;
  /** Watches the turn until `world.signal` aborts. Returning a reason before that ends the turn as `halted`. */
  halt?(world: World): Promise<string | null>;
  /** Makes the reply from the result and from what the role left behind. It may throw a `Complaint`. */
  collect?(raw: Raw, world: World): Promise<Reply> | Reply;
}

export interface WorkJob<Raw = string, Reply = Raw> extends Job<Raw, Reply> {
  /** Where to work, in place of the checkout. */
  worktree?: SideWorktree;
}

/** With `mayWrite` a review runs in the checkout, and a change to anything else voids it. Without, in a copy. */
export interface ReviewJob<Raw = string, Reply = Raw> extends Job<Raw, Reply> {
  /** The reply as screens and reports show it. The reply's own `findings`, if it has any, keep their order. */
  toReview(reply: Reply): Review;
  /** Where given, a review goes back unless one of these is in the candidate. */
  citations?(reply: Reply): Citation[];
  /** Whether the operator may go on without the seat when it fails. */
  dispensable: boolean;
  /** Whose open blockers it is shown, to rule on. By default, everyone's. */
  rulesOn?(raiser: string): boolean;
  /** It also sees the blockers of this candidate's other reviewers. Its ruling, or its approval, closes them. */
  overrules?: boolean;
}

export interface Reviewed<Reply> {
  /** Its `findings`, where it has that list, are without those that the operator has waived. */
  reply: Reply;
  /** It objects to nothing but waived findings, so its vote must not count against the work. */
  excused: boolean;
}

export type Attempted<Reply> = { reply: Reply; failure: null } | { reply: null; failure: Failure };

/** Sends a turn back once, with this message before its brief. A second one becomes a question. */
export class Complaint extends Error {}

export function covers(paths: Paths, path: string): boolean {
  if (typeof paths === 'function') return paths(path);
  return paths.some((allowed) => `${path}/`.startsWith(`${allowed}/`));
}
