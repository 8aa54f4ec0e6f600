export interface Piece {
  ms: number;
  code: 'o' | 'r';
  data: Uint8Array;
}

/** About what a piece adds to its output in a recording. */
const PIECE_BYTES = 16;
const FIRST_BYTES = 64 * 1024;

/**
 * Pieces of output, copied into one buffer. Were a flood's own chunks held for a while, only a full collection
 * would free them, and tens of megabytes would wait for it.
 */
export class Spool {
  #buffer = Buffer.allocUnsafe(FIRST_BYTES);
  #used = 0;
  #marks: { ms: number; code: Piece['code']; length: number }[] = [];

  get count(): number {
    return this.#marks.length;
  }

  /** About what the pieces take in a recording. */
  get size(): number {
    return this.#used + this.count * PIECE_BYTES;
  }

  add({ ms, code, data }: Piece): void {
    const needed = this.#used + data.length;
    if (needed > this.#buffer.length) {
      // The part that is never written takes no memory, so few and large steps leave the least behind.
      const larger = Buffer.allocUnsafe(8 * needed);
      this.#buffer.copy(larger, 0, 0, this.#used);
      this.#buffer = larger;
    }
    this.#buffer.set(data, this.#used);
    this.#used = needed;
    this.#marks.push({ ms, code, length: data.length });
  }

  /** Their data is good until the spool next changes. */
  pieces(from: number): Piece[] {
    let start = this.#used;
    const newestFirst = this.#marks.slice(from).reverse();
    const pieces = newestFirst.map(({ ms, code, length }) => {
      start -= length;
      return { ms, code, data: this.#buffer.subarray(start, start + length) };
    });
    return pieces.reverse();
  }

  /** Drops the oldest pieces, but never the newest. Returns how many bytes of output went. */
  shrinkTo(size: number): number {
    let count = 0;
    let bytes = 0;
    let outputBytes = 0;
    for (const { code, length } of this.#marks.slice(0, -1)) {
      if (this.size - bytes - count * PIECE_BYTES <= size) break;
      bytes += length;
      if (code === 'o') outputBytes += length;
      count++;
    }
    this.#buffer.copyWithin(0, bytes, this.#used);
    this.#used -= bytes;
    this.#marks.splice(0, count);
    return outputBytes;
  }

  clear(): void {
    this.#used = 0;
    this.#marks = [];
  }
}
