import type { Alarm } from './alarm.ts';

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const MAX_CHARACTERS = 6000;

/** The part of a file's patch that shows an alarm's place, or all of it when there is no such part. */
export function selectHunks(patch: string, place: Alarm['place']): string {
  // `^` would also match after a carriage return within a line.
  const hunks = patch.split(/(?<=\n)(?=@@ -)/).filter((part) => part.startsWith('@@ -'));
  const telling = hunks.filter((hunk) => place !== undefined && touches(hunk, place));
  const text = telling.join('') || hunks.join('') || patch;
  if (text.length <= MAX_CHARACTERS) return text;
  return `${text.slice(0, MAX_CHARACTERS)}\n[Cut here. The diff has the rest.]\n`;
}

function touches(hunk: string, { side, spans }: NonNullable<Alarm['place']>): boolean {
  const numbers = HEADER.exec(hunk) ?? [];
  const [start = '0', length = '1'] = side === 'before' ? numbers.slice(1, 3) : numbers.slice(3);
  return spans.some(({ first, last }) => first < Number(start) + Number(length) && last >= Number(start));
}
