import { stripVTControlCharacters } from 'node:util';

/** Control characters but the line feed, and the marks that reorder text. */
const UNPRINTABLE = /(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from an agent, a check or a task, made safe to print. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replaceAll('\t', '  ').replaceAll(UNPRINTABLE, '');
}

/** The same on one line, and cut to a length that is cheap to lay out. */
export function oneLine(text: string, most = 400): string {
  const line = plain(text.slice(0, most * 4))
    .replaceAll(/\s+/g, ' ')
    .trim();
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

/** One line of a file, in which nothing may be hidden: each control character is drawn as its picture. */
export function visible(line: string): string {
  return line
    .replace(/\r$/, '')
    .replaceAll('\t', '    ')
    .replaceAll(UNPRINTABLE, (character) =>
      character < ' ' ? String.fromCharCode(0x2400 + character.charCodeAt(0)) : '\ufffd',
    );
}

/** JSON that is safe to print too: `JSON.stringify` leaves the control characters above 127 as they are. */
export function jsonLine(value: unknown): string {
  return JSON.stringify(value).replaceAll(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
