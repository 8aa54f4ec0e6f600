import type { Alarm } from './alarm.ts';
import { countBelow } from './source.ts';

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const MAX_CHARACTERS = 6000;

/** The part of a file's patch that shows an alarm's place, or all of it when there is no such part. */
export function selectHunks(patch: string, place: Alarm['place']): string {
  // `^` would also match after a carriage return within a line.
  const hunks = patch.split(/(?<=\n)(?=@@ -)/).filter((part) => part.startsWith('@@ -'));
  const telling = place === undefined ? [] : hunks.filter(touching(place));
  const text = telling.join('') || hunks.join('') || patch;
  if (text.length <= MAX_CHARACTERS) return text;
  return `${text.slice(0, MAX_CHARACTERS)}\n[Cut here. The diff has the rest.]\n`;
}

function touching({ side, spans }: NonNullable<Alarm['place']>): (hunk: string) => boolean {
  const firsts = spans.map(({ first }) => first).sort((one, other) => one - other);
  const lasts = spans.map(({ last }) => last).sort((one, other) => one - other);
  return (hunk) => {
    const numbers = HEADER.exec(hunk) ?? [];
    const [start = '0', length = '1'] = side === 'before' ? numbers.slice(1, 3) : numbers.slice(3);
    // More spans begin before the hunk's end than are over before its start.
    return countBelow(firsts, Number(start) + Number(length)) > countBelow(lasts, Number(start));
  };
}
