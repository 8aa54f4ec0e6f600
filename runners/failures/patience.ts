import type { Diagnosis } from './diagnose.ts';

/** A longer wait is the supervisor's to make, with a countdown or another agent. */
const LONGEST_WAIT_MS = 15_000;
/** OpenCode compacts after each overflow and tries again, for ever if the brief itself is too long. */
const MOST_OVERFLOWS = 2;

/** Tells a blip, which an agent gets over by itself, from trouble that its retries will not mend. */
export class Patience {
  readonly #mostRetries: number;
  #retries = 0;
  #refusals = 0;
  #overflows = 0;

  constructor(mostRetries = Number.POSITIVE_INFINITY) {
    this.#mostRetries = mostRetries;
  }

  /** Whether the agent may make the retry that it announces. */
  allows({ trouble, retryAfterMs = 0 }: Diagnosis): boolean {
    this.#retries++;
    if (trouble === 'login') this.#refusals++;
    // The first refusal may be an expired token, which the agent renews by itself.
    if (trouble === 'quota' || this.#refusals > 1) return false;
    return retryAfterMs <= LONGEST_WAIT_MS && this.#retries <= this.#mostRetries;
  }

  /** Whether the agent is left to go on, or to exit by itself, after it has reported a failure. */
  outlasts({ trouble }: Diagnosis): boolean {
    return trouble === 'context-overflow' ? ++this.#overflows <= MOST_OVERFLOWS : trouble === 'crash';
  }

  /** A tool call has ended. An answer alone may be only the summary of a compaction. */
  noteWork(): void {
    this.#overflows = 0;
  }

  /** The model has answered. */
  renew(): void {
    this.#retries = 0;
    this.#refusals = 0;
  }
}
