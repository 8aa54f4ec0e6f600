import type { GateHook, Grant } from '../adapter.ts';

/** What the adapter asks of the client. The prompt comes on stdin. */
export interface ClientJob {
  command: string[];
  model: string | null;
  grant: Grant;
  /** The session to go on with. */
  resume: string | null;
  briefFolder: string | null;
  gate: GateHook | null;
}

/** What the client prints, one a line. */
export type ClientLine =
  | { type: 'session'; id: string; model: string | null }
  /** A `session/update`, as the agent sent it. */
  | { type: 'update'; update: object }
  | { type: 'denied'; title: string; reason: string }
  | { type: 'stderr'; text: string }
  /** The reply to `session/prompt`. */
  | { type: 'reply'; reply: object }
  | { type: 'error'; message: string; code: number | null };

/** How the client begins the error for a session that cannot be resumed. */
export const LOST_SESSION = 'the session cannot be resumed';
