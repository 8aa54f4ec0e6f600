import { stripVTControlCharacters } from 'node:util';

const LONGEST_SUBJECT = 72;

/** A message without the control codes that an agent's or a task's text may hold. */
export function commitText(message: string): string {
  return stripVTControlCharacters(message.replaceAll(/\r\n?/g, '\n'))
    .replaceAll(/[^\P{Cc}\n\t]/gu, '')
    .trim()
    .replace(/^[^\n]*/, (subject) => subject.replaceAll('\t', ' '));
}

/** The first line of a text, cut between two words where it is too long for a subject. */
export function subjectLine(text: string): string {
  const line = commitText(text.trimStart().slice(0, 20 * LONGEST_SUBJECT))
    .split('\n', 1)
    .join('');
  if (line.length <= LONGEST_SUBJECT) return line;
  // A language without spaces has words too.
  const starts = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(line)].map(
    ({ index }) => index,
  );
  const lastSpace = line.lastIndexOf(' ', LONGEST_SUBJECT);
  const end = lastSpace > 0 ? lastSpace : starts.findLast((index) => index > 0 && index <= LONGEST_SUBJECT);
  return line.slice(0, end).replace(/[\s,;:]+$/, '');
}
