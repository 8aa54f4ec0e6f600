/** No event loop is this late. The machine slept, or the host was stopped. */
const LONGEST_REAL_GAP_MS = 10_000;

/** Counts the time in which an agent could work. It must be read often, to tell a sleep from a wait. */
export class WorkClock {
  #elapsedMs = 0;
  #readAt = performance.now();
  #isRunning = true;

  get isRunning(): boolean {
    return this.#isRunning;
  }

  read(): number {
    const now = performance.now();
    const gapMs = now - this.#readAt;
    this.#readAt = now;
    if (this.#isRunning && gapMs < LONGEST_REAL_GAP_MS) this.#elapsedMs += gapMs;
    return Math.round(this.#elapsedMs);
  }

  pause(): void {
    this.read();
    this.#isRunning = false;
  }

  resume(): void {
    this.read();
    this.#isRunning = true;
  }
}
