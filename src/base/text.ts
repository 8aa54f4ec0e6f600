/** Bytes that are not text. The message is worded to follow the file's name. */
export class EncodingError extends Error {
  override name = 'EncodingError';
}

const ENCODINGS_BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Reads UTF-8, or UTF-16 after a byte order mark. A guess at anything else could change what a path means. */
export function decodeText(bytes: Buffer): string {
  const encoding = ENCODINGS_BY_MARK[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new EncodingError(`is not valid ${encoding.toUpperCase()} text. Save it as UTF-8`);
  }
}
