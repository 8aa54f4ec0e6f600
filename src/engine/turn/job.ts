import { posix } from 'node:path';
import type * as z from 'zod';
import type { Citation, Review } from '../vocabulary.ts';
import type { World } from '../world.ts';

/**
 * What a role is told. To a string, Enbanc adds the task, the checks, a reviewer's diff and the form of the reply.
 * A function writes all of that itself. `isFresh`: the role has no conversation to continue, so it knows nothing yet.
 */
export type Prompt = string | ((context: { isFresh: boolean; diff: string }) => string);

/** Files and folders from the root, or a test of such a path. */
export type Paths = string[] | ((path: string) => boolean);

/** How a turn is taken. `Raw` is the agent's result, and `Reply` what the protocol gets. */
export interface TurnOptions<Raw = string, Reply = Raw> {
  /** The form of a JSON reply. One that does not fit goes back once. Without a form, the reply is text. */
  reply?: z.ZodType<Raw>;
  /** A change to any other file is put to the operator. */
  mayWrite?: Paths;
  /** The agent's `ENBANC_JOB`. By default, `work` or `review`. */
  job?: string;
  /** Turns of one group are released by one press of `step`. */
  group?: string;
  /** For `attempt`: a crash or a timeout is tried once more, as for any turn, before it comes back to the protocol. */
  retriesFirst?: boolean;
  /** Skills for this turn, beside those of the role. */
  skills?: string[];
  /** Whatever the role can do otherwise, in this turn it only reads. */
  readOnly?: boolean;
  /** It works in a throwaway copy of the files as they were at the run's start, as a reviewer would. */
  inCopy?: boolean;
  /** More variables for the agent. */
  env?: Record<string, string>;
  /** The only variables of the user's that the agent gets. `NAME_*` stands for a prefix. */
  inherits?: string[];
  /** In a fork: a change to any other file of the checkout is put to the operator. */
  mayWriteInCheckout?: Paths;
  /** Markdown files that this turn may add to work that has passed its gate, such as the plan of the next task. */
  afterGate?: Paths;
  /** For the protocol's service, where an external client takes the turn. */
  instruction?: unknown;
  /** Runs before every try at the turn. */
  prepare?(world: World): Promise<void> | void;
  /** Watches the turn until `world.signal` aborts. Returning a reason before that ends the turn as `halted`. */
  halt?(world: World): Promise<string | null>;
  /** Makes the reply from the result and from what the role left behind. It may throw a `Complaint`. */
  collect?(raw: Raw, world: World): Promise<Reply> | Reply;
}

/**
 * How a review is taken. By default its reply is a `Verdict`. With `mayWrite` it runs in the checkout and not in a
 * copy, and a change to any other file voids it.
 */
export interface ReviewOptions<Raw = unknown, Reply = Raw> extends TurnOptions<Raw, Reply> {
  /** Turns a reply of the protocol's own form into what screens and the ledger take. Keep its findings in their order. */
  toReview?(reply: Reply): Review;
  /** Where given, a review goes back unless one of these is in the candidate. */
  citations?(reply: Reply): Citation[];
  /** Whose open blockers it is shown, to rule on. By default, everyone's. */
  rulesOn?(raiser: string): boolean;
  /** It also sees the blockers of this candidate's other reviewers. Its ruling, or its approval, closes them. */
  overrules?: boolean;
  /** It covers one part of a large change, counted from 1. A seat's reviews of all parts are shown as one. */
  part?: { number: number; files: string[] };
}

/** A turn's options with their defaults filled in, and its prompt complete. */
export interface Job extends ReviewOptions<unknown, unknown> {
  job: string;
  brief: Exclude<Prompt, string>;
}

/** Sends a turn back once, with this message before its brief. A second one becomes a question. */
export class Complaint extends Error {}

export function covers(paths: Paths, path: string): boolean {
  if (typeof paths === 'function') return paths(path);
  return paths.some((allowed) => {
    const place = posix.normalize(`${allowed}/`);
    return place === './' || `${path}/`.startsWith(place);
  });
}
