import type { Terminal } from '../../src/host/screen.ts';

/** For output that is only watched, which nobody reads faster. */
const FRAME_MS = 1000 / 10;
/** For a while after a key, as what it causes may come in several pieces. The first of those is painted at once. */
const BRISK_FRAME_MS = 1000 / 25;
const BRISK_FOR_MS = 2000;

/** Decides when to paint. A terminal that has stopped reading gets no frames, and the latest when it reads again. */
export class Pacer {
  readonly #terminal: Terminal;
  readonly #paint: () => void;
  #paintedAt = 0;
  #keyAt = Number.NEGATIVE_INFINITY;
  #cancel: (() => void) | null = null;
  #isClosed = false;

  constructor(terminal: Terminal, paint: () => void) {
    this.#terminal = terminal;
    this.#paint = paint;
  }

  request(): void {
    if (this.#cancel || this.#isClosed) return;
    const now = performance.now();
    const wait = this.#paintedAt + (now - this.#keyAt < BRISK_FOR_MS ? BRISK_FRAME_MS : FRAME_MS) - now;
    if (wait > 0) {
      const timer = setTimeout(() => this.#paintWhenRead(), wait);
      this.#cancel = () => clearTimeout(timer);
    } else {
      const immediate = setImmediate(() => this.#paintWhenRead());
      this.#cancel = () => clearImmediate(immediate);
    }
  }

  noteKey(): void {
    this.#keyAt = performance.now();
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
