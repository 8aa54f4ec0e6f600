/** Time for a message that was queued during the turn to set the agent working again. */
const SETTLE_MS = 1000;
/** An operator who is in the middle of a message is not cut off, but one who has left it is not waited for. */
const DRAFT_MS = 30_000;

const PASTE_START = '\x1b[200~';
/** Enter sends the input box, and Ctrl+C and Ctrl+U empty it. */
const ENDS_DRAFT = ['\r', '\x03', '\x15'];

/** Tells whether the operator may still be adding to a turn that its agent has finished. */
export class Typing {
  #hasDraft = false;
  #lastActivityAt = performance.now();

  noteKeys(keys: string): void {
    // The terminal's answers to queries come this way too.
    if (keys.startsWith('\x1b') && !keys.startsWith(PASTE_START)) return;
    this.#hasDraft = !ENDS_DRAFT.some((key) => keys.endsWith(key));
    this.#lastActivityAt = performance.now();
  }

  noteAgentAtWork(): void {
    this.#lastActivityAt = performance.now();
  }

  get isOver(): boolean {
    return performance.now() - this.#lastActivityAt >= (this.#hasDraft ? DRAFT_MS : SETTLE_MS);
  }
}
