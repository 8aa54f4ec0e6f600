import { writeSync } from 'node:fs';

const RETRY_MS = 10;
/** A program may send queries for ever and never read the answers. */
const MOST_WAITING_BYTES = 16 * 1024 * 1024;

/** Writes to a terminal as fast as its program reads. node-pty's own writer spins while it waits. */
export class PacedInput {
  readonly #fd: number;
  #waiting: Buffer[] = [];
  #waitingBytes = 0;
  #retry: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(fd: number) {
    this.#fd = fd;
  }

  write(keys: string): void {
    if (this.#isClosed || this.#waitingBytes > MOST_WAITING_BYTES) return;
    const bytes = Buffer.from(keys);
    this.#waiting.push(bytes);
    this.#waitingBytes += bytes.length;
    if (!this.#retry) this.#flush();
  }

  /** Must come before the descriptor is closed, as its number will be given to another file. */
  close(): void {
    this.#isClosed = true;
    this.#waiting = [];
    clearTimeout(this.#retry);
  }

  #flush(): void {
    this.#retry = undefined;
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      const written = this.#writeSome(next);
      this.#waitingBytes -= written;
      if (written < next.length) {
        this.#waiting[0] = next.subarray(written);
        this.#retry = setTimeout(() => this.#flush(), RETRY_MS);
        return;
      }
      this.#waiting.shift();
    }
  }

  #writeSome(bytes: Buffer): number {
    try {
      return writeSync(this.#fd, bytes);
    } catch {
      // The terminal is full, or about to be closed.
      return 0;
    }
  }
}
