import { closeSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';

const MEGABYTE = 1024 * 1024;
const LINE_FEED = 0x0a;

/**
 * A file that is written as output arrives and never grows much past its cap. When it gets there,
 * the middle is cut out: the first quarter stays, and the latest quarter moves up behind it.
 */
export class CappedLog {
  readonly #capBytes: number;
  #fd: number | null;
  #size = 0;
  #totalBytes = 0;
  #headBytes: number | undefined;

  constructor(path: string, capBytes = 4 * MEGABYTE) {
    this.#fd = openSync(path, 'w+');
    this.#capBytes = capBytes;
  }

  write(output: Buffer | string): void {
    if (this.#fd === null) return;
    const bytes = typeof output === 'string' ? Buffer.from(output) : output;
    try {
      this.#totalBytes += bytes.length;
      this.#append(this.#fd, bytes);
      if (this.#size > this.#capBytes) this.#cutMiddle(this.#fd);
    } catch {
      // A full disk costs the log, not the work that is being logged.
    }
  }

  close(): void {
    if (this.#fd !== null) closeSync(this.#fd);
    this.#fd = null;
  }

  #append(fd: number, bytes: Buffer): void {
    this.#size += writeSync(fd, bytes, 0, bytes.length, this.#size);
  }

  #cutMiddle(fd: number): void {
    const quarter = Math.floor(this.#capBytes / 4);
    const tail = fromLineStart(readAt(fd, this.#size - quarter, quarter));
    this.#headBytes ??= toLineEnd(readAt(fd, 0, quarter)).length;
    const leftOut = this.#totalBytes - this.#headBytes - tail.length;
    this.#size = this.#headBytes;
    this.#append(fd, Buffer.from(`\r\n[${leftOut} bytes left out]\r\n`));
    this.#append(fd, tail);
    ftruncateSync(fd, this.#size);
  }
}

/** A cut between lines splits no character and no control sequence, if a line ends nearby. */
function toLineEnd(head: Buffer): Buffer {
  const end = head.lastIndexOf(LINE_FEED) + 1;
  return end > head.length / 2 ? head.subarray(0, end) : head;
}

function fromLineStart(tail: Buffer): Buffer {
  const start = tail.indexOf(LINE_FEED) + 1;
  return start < tail.length / 2 ? tail.subarray(start) : tail;
}

function readAt(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, position));
}
