import { StringDecoder } from 'node:string_decoder';

/** Longer than any event. It bounds the memory that output with no line feeds can take. */
const LONGEST_LINE = 32 * 1024 * 1024;

/** Joins chunks that were cut anywhere, also within a character, into lines. */
export class LineSplitter {
  readonly #decoder = new StringDecoder('utf8');
  #partial = '';

  push(chunk: Buffer): string[] {
    const lines = this.#decoder.write(chunk).split('\n');
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop() ?? '';
    return this.#partial.length > LONGEST_LINE ? [...lines, ...this.flush()] : lines;
  }

  /** The last line, if no line feed ended it. */
  flush(): string[] {
    const line = this.#partial;
    this.#partial = '';
    return line === '' ? [] : [line];
  }
}
