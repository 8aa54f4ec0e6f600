import { closeSync, openSync, readSync } from 'node:fs';
import { UsageError } from './errors.ts';
import { decodeText, EncodingError } from './text.ts';

const CHUNK_BYTES = 64 * 1024;

/** Reads a file that a person wrote, or a pipe. `0` is standard input. */
export function readTextFile(path: string | 0, mostMegabytes = 64): string {
  const descriptor = path === 0 ? 0 : openSync(path, 'r');
  try {
    return withPlainNewlines(decodeText(readAtMost(descriptor, mostMegabytes)));
  } catch (error) {
    if (!(error instanceof EncodingError)) throw error;
    throw new UsageError(`${path === 0 ? 'The input' : path} ${error.message}.`);
  } finally {
    if (path !== 0) closeSync(descriptor);
  }
}

export function withPlainNewlines(text: string): string {
  return text.replaceAll(/\r\n?/g, '\n');
}

/** The message is worded to follow the file's name. */
export class TooLargeError extends Error {
  override name = 'TooLargeError';
}

/** A pipe tells no size beforehand, and may never end. */
function readAtMost(descriptor: number, megabytes: number): Buffer {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const chunks: Buffer[] = [];
  let total = 0;
  while (total <= megabytes * 2 ** 20) {
    const length = readSync(descriptor, buffer);
    if (length === 0) return Buffer.concat(chunks);
    chunks.push(Buffer.from(buffer.subarray(0, length)));
    total += length;
  }
  throw new TooLargeError(`is larger than ${megabytes} MB`);
}
