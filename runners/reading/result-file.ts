import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { decodeText, EncodingError } from '../../src/base/text.ts';

const LARGEST_RESULT_MB = 8;

/** A result file's text, or what is wrong with it, worded to follow the agent's name. */
export function readResultFile(path: string): { text: string } | { fault: string } {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) {
      return { fault: 'wrote no result; it must write one to the file named by ENBANC_RESULT_FILE' };
    }
    // Reading a pipe or a device could block the host for ever.
    if (!stats.isFile()) return { fault: 'left something other than a regular file as its result' };
    if (stats.size > LARGEST_RESULT_MB * 1024 * 1024) {
      return { fault: `wrote a result of more than ${LARGEST_RESULT_MB} MB` };
    }
    const text = decodeText(readFileSync(path));
    return text.trim() === '' ? { fault: 'wrote an empty result' } : { text };
  } catch (error) {
    if (error instanceof EncodingError) return { fault: `wrote a result that ${error.message}` };
    return { fault: `left a result that cannot be read (${(error as NodeJS.ErrnoException).code})` };
  }
}

/** Changes whenever the file does, and is far cheaper than reading it. */
export function resultFileVersion(path: string): string {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'missing';
  } catch {
    return 'unreadable';
  }
}

/** Puts a result that came from a stream where any other result would be. */
export function keepResultFile(path: string, result: string): void {
  try {
    // The agent knows the path, so whatever it may have left there is replaced, not written through.
    rmSync(path, { force: true, recursive: true });
    writeFileSync(path, result);
  } catch {
    // The copy is for the record. The result itself is in hand.
  }
}
