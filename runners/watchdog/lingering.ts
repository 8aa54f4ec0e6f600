import type { Heartbeat } from '../contract.ts';

const GRACE_MS = 3000;
/** An agent that still prints may be tidying up, or may only be drawing a spinner. */
const NOISY_GRACE_MS = 15_000;

/** Tells when an agent that has had its say, and does not exit, has been waited for long enough. */
export class Lingering<Answer> {
  #answer: Answer | null = null;
  #sinceMs = 0;

  /** Takes the agent's present answer, compared by identity, and returns it once its grace is over. */
  overdue(answer: Answer | null, { elapsedMs, silentMs }: Heartbeat, isPastDeadline: boolean): Answer | null {
    if (answer !== this.#answer) {
      this.#answer = answer;
      this.#sinceMs = elapsedMs;
    }
    const graceMs = silentMs >= GRACE_MS || isPastDeadline ? GRACE_MS : NOISY_GRACE_MS;
    return elapsedMs - this.#sinceMs >= graceMs ? answer : null;
  }
}
