import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

/** Latin letters, our own signs, and box drawing: one column each, and none an emoji. */
const NARROW = /^[ -~\xa0-\xa8\xaa-\xac\xaf-\u02ff‖’“”•…›←-↓≤≥⏎─-▟■◆◌●♥✓✗]*$/;
const STYLE = new RegExp(`${'\x1b'}\\[[\\d;]*m`, 'g');

/** Splitting a text into graphemes takes the square of its length. A longer one goes by its characters. */
const LONGEST_SPLIT = 4000;

/** Longer lines of prose are hard to read. */
export const WIDEST_PROSE = 110;

/** `string-width` splits graphemes, which for the chrome's own lines was most of an idle cockpit's work. */
export function widthOf(text: string): number {
  const unstyled = text.replaceAll(STYLE, '');
  if (NARROW.test(unstyled)) return unstyled.length;
  if (unstyled.length <= LONGEST_SPLIT) return stringWidth(text);
  return [...unstyled].reduce((sum, character) => sum + cachedWidth(character), 0);
}

export function isNarrow(text: string): boolean {
  return NARROW.test(text.replaceAll(STYLE, ''));
}

/** A piece of a line that may be left out when room is short. The lowest rank goes first. */
export interface Piece {
  text: string;
  rank: number;
}

export function clip(text: string, width: number): string {
  return widthOf(text) <= width ? text : cliTruncate(text, Math.max(0, width));
}

/** Exactly `width` columns, cut or padded. */
export function exactly(text: string, width: number): string {
  const clipped = clip(text, width);
  return clipped + ' '.repeat(Math.max(0, width - widthOf(clipped)));
}

export function alignRight(text: string, width: number): string {
  return ' '.repeat(Math.max(0, width - widthOf(text))) + text;
}

/** `left` and `right` at the two ends of a line. When both do not fit, `left` is cut. */
export function spread(left: string, right: string, width: number, filler = ' '): string {
  const start = clip(left, width - widthOf(right) - 1);
  const gap = Math.max(0, width - widthOf(start) - widthOf(right));
  return clip(start + filler.repeat(gap) + right, width);
}

/** Wraps text behind a lead such as a bullet, and lines up the rest under it. */
export function wrap(text: string, width: number, lead = ''): string[] {
  const indent = ' '.repeat(widthOf(lead));
  const room = Math.max(1, width - indent.length);
  const lines = text.split('\n').flatMap((line) => {
    // Short lines keep their own spacing, which matters for code.
    if (widthOf(line) <= room) return line;
    const unstyled = line.replaceAll(STYLE, '');
    if (unstyled.length > LONGEST_SPLIT) return rowsOf(unstyled, room);
    return wrapAnsi(line, room, { hard: true }).split('\n');
  });
  return lines.map((line, index) => (index === 0 ? lead : indent) + line);
}

/**
 * Where each row of a long plain line begins. It loses no character, not even a space, and is quick enough for
 * megabytes, which `wrap` is not.
 */
export function rowStarts(line: string, width: number): number[] {
  const starts = [0];
  if (/^[ -~]*$/.test(line)) {
    for (let start = 0; line.length - start > width; starts.push(start)) {
      const space = line.slice(start, start + width).lastIndexOf(' ');
      start += space > width / 2 ? space + 1 : width;
    }
    return starts;
  }
  let used = 0;
  // Where the row's last word begins, and the columns before it.
  let [word, beforeWord] = [0, 0];
  for (const { 0: character, index } of line.matchAll(/\P{M}\p{M}*/gu)) {
    const columns = character.length === 1 && character <= '~' ? 1 : cachedWidth(character);
    if (used + columns > width && used > 0) {
      const movesWord = beforeWord - 1 > width / 2;
      starts.push(movesWord ? word : index);
      [used, beforeWord] = [movesWord ? used - beforeWord : 0, 0];
    }
    used += columns;
    if (character === ' ') [word, beforeWord] = [index + 1, used];
  }
  return starts;
}

export function rowsOf(line: string, width: number): string[] {
  const starts = rowStarts(line, width);
  return starts.map((start, index) => line.slice(start, starts[index + 1]));
}

const characterWidths = new Map<string, number>();

function cachedWidth(character: string): number {
  const width = characterWidths.get(character) ?? widthOf(character);
  if (characterWidths.size < 10_000) characterWidths.set(character, width);
  return width;
}

/** Joins as many pieces as fit, in their order. */
export function joinFitting(pieces: Piece[], separator: string, width: number): string {
  let kept = pieces.filter(({ text }) => text !== '');
  for (;;) {
    const line = kept.map(({ text }) => text).join(separator);
    if (kept.length <= 1 || widthOf(line) <= width) return clip(line, width);
    const lowest = Math.min(...kept.map(({ rank }) => rank));
    const dropped = kept.findLast(({ rank }) => rank === lowest);
    kept = kept.filter((piece) => piece !== dropped);
  }
}

/** Blocks of lines, with an empty line between each two. */
export function paragraphs(blocks: string[][]): string[] {
  return blocks
    .filter((block) => block.length > 0)
    .flatMap((block, index) => (index === 0 ? block : ['', ...block]));
}
