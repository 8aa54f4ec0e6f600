import type { Terminal } from '../../src/host/screen.ts';

/** For output, which nobody reads faster. What a key causes is painted at once. */
const FRAME_MS = 1000 / 25;

/** Decides when to paint. A terminal that has stopped reading gets no frames, and the latest when it reads again. */
export class Pacer {
  readonly #terminal: Terminal;
  readonly #paint: () => void;
  #paintedAt = 0;
  #cancel: (() => void) | null = null;
  #isClosed = false;

  constructor(terminal: Terminal, paint: () => void) {
    this.#terminal = terminal;
    this.#paint = paint;
  }

  request(): void {
    if (this.#cancel || this.#isClosed) return;
    const wait = this.#paintedAt + FRAME_MS - performance.now();
    if (wait > 0) {
      const timer = setTimeout(() => this.#paintWhenRead(), wait);
      this.#cancel = () => clearTimeout(timer);
    } else {
      const immediate = setImmediate(() => this.#paintWhenRead());
      this.#cancel = () => clearImmediate(immediate);
    }
  }

  /** The next frame does not wait its turn, also if it has been asked for already. */
  hurry(): void {
    this.#paintedAt = 0;
    if (!this.#cancel) return;
    this.#cancel();
    this.#cancel = null;
    this.request();
  }

  close(): void {
    this.#isClosed = true;
    this.#cancel?.();
  }

  #paintWhenRead(): void {
    if (this.#isClosed) return;
    if (this.#terminal.isBackedUp()) {
      this.#terminal.onDrain(() => this.#paintWhenRead());
      return;
    }
    this.#paint();
    this.#paintedAt = performance.now();
    this.#cancel = null;
  }
}
