import type { Access } from '../contract.ts';
import type { Decoder, Usage } from '../stream/events.ts';

/** What a role may do, with `--allow-full-access` taken into account. */
export type Grant = Access | 'full';

/** A coding agent that takes its brief on stdin and prints JSON Lines. */
export interface Adapter {
  name: string;
  /** Who sees the code. Null when that depends on the model. */
  vendor: string | null;
  /** Of the models that it uses when none is named. */
  family: string | null;
  program: string;
  /** Our tests run the real program. */
  verified: boolean;
  /** The command that installs it, or where to find one. */
  install: string;
  /** What to do to sign in, as a clause. */
  login: string;
  /** The aliases that the program itself documents. */
  models: string[];
  /** What each grant really allows, in at most 45 characters. */
  powers: Record<Grant, string>;
  /** The figures that it reports for the whole conversation, not for the turn. */
  cumulative: (keyof Usage)[];
  args(turn: { model: string | null; grant: Grant; resume: string | null }): string[];
  createDecoder(): Decoder;
}

/** Full access frees the roles that run commands. One that only reads has no use for it. */
export function grantFor(access: Access, fullAccess: boolean): Grant {
  return fullAccess && access !== 'read' ? 'full' : access;
}
