import { isUtf8 } from 'node:buffer';

/** A file's text as it stands, with the way back to the same bytes. */
export interface Decoded {
  text: string;
  encode(text: string): Buffer;
}

/** Unlike `readTextFile`, this keeps the line endings, the byte-order mark and bytes that are not UTF-8. */
export function decode(bytes: Buffer): Decoded {
  const isBigEndian = bytes.toString('hex', 0, 2) === 'feff';
  const ordered = (buffer: Buffer): Buffer => (isBigEndian ? Buffer.from(buffer).swap16() : buffer);
  const encoding = encodingOf(ordered(bytes));
  const whole = ordered(bytes).toString(encoding);
  const mark = /^(\ufeff|\xef\xbb\xbf)?/.exec(whole)?.[0] ?? '';
  return { text: whole.slice(mark.length), encode: (text) => ordered(Buffer.from(mark + text, encoding)) };
}

function encodingOf(bytes: Buffer): BufferEncoding {
  if (bytes.toString('hex', 0, 2) === 'fffe') return 'utf16le';
  // Latin-1 maps bytes to characters one to one, so a comment in any old encoding survives.
  return isUtf8(bytes) ? 'utf8' : 'latin1';
}
