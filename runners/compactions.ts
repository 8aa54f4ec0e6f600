import { statSync } from 'node:fs';

/** Follows the file to which an agent, or its hook, adds a line whenever it compacts its context. */
export class Compactions {
  readonly #path: string;
  #size = 0;

  constructor(path: string) {
    this.#path = path;
  }

  /** Whether one was reported since the last call. */
  areNew(): boolean {
    const before = this.#size;
    try {
      // Most turns never make the file, and an error for each look is costly.
      this.#size = statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
    } catch {
      this.#size = 0;
    }
    return this.#size > before;
  }
}
