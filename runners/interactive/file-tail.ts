import { closeSync, constants, openSync, readSync } from 'node:fs';
import { parseJson } from '../stream/json.ts';
import { LineSplitter } from '../stream/lines.ts';

const CHUNK_BYTES = 64 * 1024;

/** Follows a JSON Lines file that another process writes, and may not have made yet. */
export class FileTail {
  readonly path: string;
  readonly #lines = new LineSplitter();
  #position = 0;

  constructor(path: string) {
    this.path = path;
  }

  /** The whole lines that are new since the last call. */
  read(): object[] {
    const lines = this.#newChunks().flatMap((chunk) => this.#lines.push(chunk));
    return lines.map(parseJson).filter((line) => line !== null);
  }

  #newChunks(): Buffer[] {
    const chunks: Buffer[] = [];
    let fd: number | undefined;
    try {
      // Should the path name a pipe, opening it must not block the host.
      fd = openSync(this.path, constants.O_RDONLY | constants.O_NONBLOCK);
      for (let chunk = this.#next(fd); chunk.length > 0; chunk = this.#next(fd)) chunks.push(chunk);
    } catch {
      // It is not there yet.
    }
    if (fd !== undefined) closeSync(fd);
    return chunks;
  }

  #next(fd: number): Buffer {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = readSync(fd, buffer, 0, CHUNK_BYTES, this.#position);
    this.#position += length;
    return buffer.subarray(0, length);
  }
}
