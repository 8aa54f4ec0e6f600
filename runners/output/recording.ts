import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import * as z from 'zod';
import type { Size } from '../terminal/emulator.ts';
import { type Piece, Spool } from './spool.ts';

const MEGABYTE = 1024 * 1024;
const FLUSH_MS = 250;
/** Output at this rate, for each `FLUSH_MS`, would soon push out whatever was written of it. */
const FLOOD_BYTES = 64 * 1024;
const FLOOD_FLUSH_MS = 30_000;

const headerSchema = z.object({
  version: z.literal(2),
  width: z.int().positive(),
  height: z.int().positive(),
});
const eventSchema = z.tuple([z.number(), z.string(), z.string()]);

export interface Cast {
  size: Size;
  output: { ms: number; text: string }[];
}

/**
 * What a pane showed in one turn, as an asciicast (version 2) file. Past its cap it keeps the start and the end.
 * A flood is only ever encoded where it is kept.
 */
export class Recording {
  readonly #fd: number;
  readonly #partBytes: number;
  readonly #startedAt = performance.now();
  #decoder = new StringDecoder('utf8');
  #fileSize = 0;
  #recentBytes = 0;
  #flushedAt = 0;
  /** Where the start ends in the file, once it is whole. */
  #headSize: number | null = null;
  /** The start, and later what follows it, less what has been left out. Its first `#written` pieces are in the file. */
  readonly #spool = new Spool();
  #written = 0;
  #leftOut = 0;
  #timer: NodeJS.Timeout | null = null;

  /** The start and the end get `partBytes` each, and the end may be up to twice that. */
  constructor(path: string, { cols, rows }: Size, title: string, partBytes = MEGABYTE) {
    this.#fd = openSync(path, 'w');
    this.#partBytes = partBytes;
    const timestamp = Math.floor(Date.now() / 1000);
    this.#append(`${JSON.stringify({ version: 2, width: cols, height: rows, timestamp, title })}\n`);
  }

  write(output: string | Uint8Array): void {
    this.#add('o', typeof output === 'string' ? Buffer.from(output) : output);
  }

  resize({ cols, rows }: Size): void {
    this.#add('r', Buffer.from(`${cols}x${rows}`));
  }

  close(): void {
    this.#flush();
    closeSync(this.#fd);
  }

  #add(code: Piece['code'], data: Uint8Array): void {
    this.#spool.add({ ms: performance.now() - this.#startedAt, code, data });
    this.#recentBytes += data.length;
    if (this.#headSize === null && this.#spool.size >= this.#partBytes) this.#finishHead();
    if (this.#spool.size > 2 * this.#partBytes) this.#leaveOutOldest();
    this.#timer ??= setTimeout(() => this.#flushUnlessFlooded(), FLUSH_MS).unref();
  }

  #finishHead(): void {
    this.#flush();
    this.#headSize = this.#fileSize;
    this.#spool.clear();
    this.#written = 0;
  }

  #leaveOutOldest(): void {
    this.#leftOut += this.#spool.shrinkTo(this.#partBytes);
    this.#written = 0;
  }

  #flushUnlessFlooded(): void {
    const isFlooded = this.#headSize !== null && this.#recentBytes > FLOOD_BYTES;
    this.#recentBytes = 0;
    if (isFlooded && performance.now() - this.#flushedAt < FLOOD_FLUSH_MS) this.#timer?.refresh();
    else this.#flush();
  }

  #flush(): void {
    if (this.#timer) clearTimeout(this.#timer);
    this.#timer = null;
    this.#flushedAt = performance.now();
    const pieces = this.#spool.pieces(this.#written);
    const isAfterGap = this.#written === 0 && this.#leftOut > 0;
    this.#written = this.#spool.count;
    if (isAfterGap) this.#beginEnd(pieces[0]?.ms ?? 0);
    const text = ({ code, data }: Piece): string =>
      code === 'o' ? this.#decoder.write(data) : data.toString();
    this.#append(pieces.map((piece) => eventLine(piece.ms, piece.code, text(piece))).join(''));
  }

  #beginEnd(ms: number): void {
    this.#fileSize = this.#headSize ?? 0;
    this.#decoder = new StringDecoder('utf8');
    // The gap may fall in the middle of a control sequence, which the first character cancels.
    this.#append(eventLine(ms, 'o', `\x18\x1b[0m\r\n[${this.#leftOut} bytes left out]\r\n`), true);
  }

  #append(text: string, isLast = false): void {
    try {
      this.#fileSize += writeSync(this.#fd, text, this.#fileSize);
      if (isLast) ftruncateSync(this.#fd, this.#fileSize);
    } catch {
      // A full disk costs the recording, not the work that is being recorded.
    }
  }
}

/** Null when there is no such recording. A line that was cut off is left out. */
export function readCast(path: string): Cast | null {
  try {
    const [first = '', ...lines] = readFileSync(path, 'utf8').split('\n');
    const { width, height } = headerSchema.parse(JSON.parse(first));
    return { size: { cols: width, rows: height }, output: lines.flatMap(readOutput) };
  } catch {
    return null;
  }
}

function readOutput(line: string): Cast['output'] {
  try {
    const [seconds, code, text] = eventSchema.parse(JSON.parse(line));
    return code === 'o' ? [{ ms: seconds * 1000, text }] : [];
  } catch {
    return [];
  }
}

function eventLine(ms: number, code: string, data: string): string {
  return `${JSON.stringify([Math.round(ms) / 1000, code, data])}\n`;
}
