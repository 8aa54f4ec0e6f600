import { plainText } from './plain-text.ts';

const HEAD_BYTES = 1500;
/** The larger share, as a test runner sums up at the end. */
const TAIL_BYTES = 4400;

/** The start and the end of a program's output, as plain text short enough for a brief. */
export function excerpt(output: string): string {
  const text = plainText(output).trimEnd();
  const bytes = Buffer.from(text);
  if (bytes.length <= HEAD_BYTES + TAIL_BYTES) return text;
  const head = bytes.toString('utf8', 0, HEAD_BYTES);
  const tail = bytes.toString('utf8', bytes.length - TAIL_BYTES);
  // Each cut drops the short piece of a line, or else of a character, that it leaves.
  const wholeHead = head.replace(/\n.{0,200}$|\ufffd+$/, '');
  const wholeTail = tail.replace(/^.{0,200}\n|^\ufffd+/, '');
  return `${wholeHead}\n[… middle left out …]\n${wholeTail}`;
}
