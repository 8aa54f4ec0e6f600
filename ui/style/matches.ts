import { stripVTControlCharacters } from 'node:util';
import { tone } from './tone.ts';

/** Where a query occurs in a text. Letter case matters only if the query has a capital. */
export function matchesIn(text: string, query: string): number[] {
  if (query === '') return [];
  const searched = query === query.toLowerCase() ? text.toLowerCase() : text;
  const starts: number[] = [];
  for (
    let start = searched.indexOf(query);
    start !== -1;
    start = searched.indexOf(query, start + query.length)
  ) {
    starts.push(start);
  }
  return starts;
}

/** The next number from `first` to `last` that matches, going round once. Null when none does. */
export function nextMatching(
  from: number,
  step: 1 | -1,
  { first, last }: { first: number; last: number },
  isMatch: (number: number) => boolean,
): number | null {
  const count = last - first + 1;
  for (let taken = 1; taken <= count; taken++) {
    const number = first + ((((from - first + taken * step) % count) + count) % count);
    if (isMatch(number)) return number;
  }
  return null;
}

/** A row with a match gives up its colours, so that the match is all that stands out. */
export function withMatches(row: string, query: string): string {
  const text = stripVTControlCharacters(row);
  const starts = matchesIn(text, query);
  if (starts.length === 0) return row;
  const pieces = starts.map(
    (start, index) =>
      tone.inverse(text.slice(start, start + query.length)) +
      text.slice(start + query.length, starts[index + 1]),
  );
  return text.slice(0, starts[0]) + pieces.join('');
}
