import { clip, plainLines } from '../output/plain-text.ts';

const KEPT_BYTES = 16 * 1024;
const LINES = 10;
const LONGEST_LINE = 300;

/** The last that went to a pane, to show beside a failure. */
export class RecentOutput {
  readonly #chunks: Buffer[] = [];
  #bytes = 0;

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    while (this.#bytes - (this.#chunks[0]?.length ?? 0) > KEPT_BYTES) {
      this.#bytes -= this.#chunks.shift()?.length ?? 0;
    }
  }

  lines(): string[] {
    const lines = plainLines(Buffer.concat(this.#chunks).toString());
    return lines.slice(-LINES).map((line) => clip(line, LONGEST_LINE));
  }
}
