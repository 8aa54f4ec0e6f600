import { isUtf8 } from 'node:buffer';

// A file name is bytes, and need not be UTF-8. Other bytes travel as lone surrogates, so that no file drops out.
const ESCAPE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

/** Reads the output of a git command that was given `-z`. */
export function splitRecords(output: Buffer): string[] {
  if (isUtf8(output)) return output.toString().split('\0').slice(0, -1);
  const records = output.toString('latin1').split('\0').slice(0, -1);
  return records.map((record) => decodePath(Buffer.from(record, 'latin1')));
}

/** Writes the input of a git command that was given `-z`. */
export function joinRecords(records: string[]): Buffer {
  return encodePath(records.map((record) => `${record}\0`).join(''));
}

/** A path below a folder, in the form to hand to `node:fs`. */
export function onDisk(folder: string, path: string): Buffer | string {
  const whole = path === '' ? folder : `${folder}/${path}`;
  return ESCAPED_BYTE.test(whole) ? encodePath(whole) : whole;
}

export function decodePath(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  // Name by name, so that a folder reads the same in every path below it.
  return bytes.toString('latin1').replaceAll(/[^/]+/g, (name) => decodeName(Buffer.from(name, 'latin1')));
}

function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : ESCAPE + byte)));
}

export function encodePath(path: string): Buffer {
  const parts = path.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, place) =>
      place % 2 === 0 ? Buffer.from(part) : Buffer.of(part.charCodeAt(0) - ESCAPE),
    ),
  );
}
