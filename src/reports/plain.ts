import { stripVTControlCharacters } from 'node:util';

/** Control characters but the line feed, and the marks that reorder text. */
const UNPRINTABLE = /(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/**
 * The first character of a workflow command. GitHub Actions obeys `::name::` at the start of a line of output, and
 * `##[name]` anywhere in one. Its search may pass over characters that take no room.
 */
const WORKFLOW_COMMAND =
  /:(?=\p{DI}*:)(?<=(?:^|\n)(?:[^\S\n]|\p{DI})*:)(?=[^\n]{2,}:\p{DI}*:)|#(?=\p{DI}*#\p{DI}*\[\p{DI}*[a-zA-Z]{3})/gu;

/** Text from an agent, a check or a task, made safe to print, on a terminal or in the log of a CI job. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\t', '  ')
    .replaceAll(UNPRINTABLE, '')
    .replaceAll(WORKFLOW_COMMAND, '$& ');
}

/** The same on one line, and cut to a length that is cheap to lay out. */
export function oneLine(text: string, most = 400): string {
  const line = plain(text.slice(0, most * 4))
    .replaceAll(/\s+/g, ' ')
    .trim();
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

/** Characters that take no room, less the joiner inside an emoji. */
const INVISIBLE =
  /(?!(?<=\p{Extended_Pictographic}\ufe0f?|\p{Emoji_Modifier})\u200d)(?:[\p{Cc}\p{Cf}]|[\u{e0100}-\u{e01ef}])/gu;

/** One line of a file, in which nothing may be hidden: a character that shows nothing is drawn as its picture or its number. */
export function visible(line: string): string {
  return line
    .replace(/\r$/, '')
    .replaceAll('\t', '    ')
    .replaceAll(INVISIBLE, (character) => {
      const point = character.codePointAt(0) ?? 0;
      return point < 0x20
        ? String.fromCharCode(0x2400 + point)
        : `<U+${point.toString(16).toUpperCase().padStart(4, '0')}>`;
    });
}

/** JSON that is safe to print too: `JSON.stringify` leaves the control characters above 127, and workflow commands, as they are. */
export function jsonLine(value: unknown): string {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replaceAll(UNPRINTABLE, escaped).replaceAll(WORKFLOW_COMMAND, escaped);
}
