import type { Line } from './lines.ts';

/** A stretch of the file. */
export type Span = { start: number; end: number };

/** The span is what stands between the brackets, and `title` is the rest of the line. */
export type Box = Span & { inside: string; title: string };

/** A `### Task 3` or `### T003` heading, whose span begins after the hashes. `doneMarks` say that it is done, as a box may too. */
export type TaskHeading = Span & { title: string; box: Box | null; doneMarks: Span[] };

const TICK = String.raw`[✓✔✅☑]\ufe0f?`;
const INSIDE = String.raw`(\s{0,3}(?:(?:[xX~/>!?-]|${TICK})\s{0,3})?)`;
const NO_LINK = String.raw`(?!\([^\s)]*[./#][^\s)]*\))`;
const BULLET = String.raw`(?:[-*+•◦▪–—]|\d+[.)])\s*`;
/** Formatters and exports that know no boxes write `- \[ ]` or `- \[ \]`. With no bullet, `\[x\]` is a formula. */
const LIST_BOX = new RegExp(String.raw`^\s*(?:${BULLET}\\?)?\[${INSIDE}\\?\]${NO_LINK}(?!:)`, 'd');
const HEADING_BOX = new RegExp(String.raw`^\s*#+\s*\[${INSIDE}\]${NO_LINK}`, 'd');
const DRAWN_BOX = new RegExp(String.raw`^\s*(?:${BULLET})?([☐□⬜])`);
const TICKED = new RegExp(`x|${TICK}`, 'i');

const DONE = String.raw`\*{0,2}(?:done|completed?)\*{0,2}`;
const DONE_MARK = String.raw`(?:${TICK}(?:\s${DONE})?|\*{0,2}[([](?:${DONE}|x)[)\]]\*{0,2})`;
const LEADING_MARK = new RegExp(String.raw`^\s*${DONE_MARK}`, 'i');
const TRAILING_MARK = new RegExp(String.raw`\s?(?:[-–—]\s)?${DONE_MARK}$|\s[-–—]\s${DONE}$`, 'i');

export function readBox(line: Line, pattern = LIST_BOX): Box | null {
  const match = pattern.exec(line.text);
  const [start, end] = match?.indices?.[1] ?? [];
  if (!match || start === undefined || end === undefined) return null;
  const [inside, title] = [line.text.slice(start, end), line.text.slice(match[0].length)];
  return { start: line.start + start, end: line.start + end, inside, title };
}

/** The empty box that a word processor draws at the start of a line. */
export function readDrawnBox({ kind, text }: Line): string | null {
  return (kind === 'prose' && DRAWN_BOX.exec(text)?.[1]) || null;
}

export function isTick(inside: string): boolean {
  return TICKED.test(inside);
}

export function readTaskHeading(line: Line): TaskHeading | null {
  const hashes = /^\s*#{1,6}(?!#)/.exec(line.text)?.[0];
  if (line.kind !== 'prose' || hashes === undefined) return null;
  const box = readBox(line, HEADING_BOX);
  const doneMarks: Span[] = [];
  let start = box ? box.end + 1 : line.start + hashes.length;
  let title = line.text.slice(start - line.start).trimEnd();
  title = title.replace(/\s#+$/, '').trimEnd();
  const end = start + title.length;

  const dropFirst = (length: number): void => {
    doneMarks.push({ start, end: start + length });
    [start, title] = [start + length, title.slice(length)];
  };
  const dropLast = (length: number): void => {
    doneMarks.push({ start: start + title.length - length, end: start + title.length });
    title = title.slice(0, -length);
  };
  for (;;) {
    const [leading, trailing] = [LEADING_MARK.exec(title), TRAILING_MARK.exec(title)];
    const [, space] = /^(\s*)~~.*~~$/.exec(title) ?? [];
    if (leading) dropFirst(leading[0].length);
    else if (trailing) dropLast(trailing[0].length);
    else if (space === undefined) break;
    else {
      [start, title] = [start + space.length, title.slice(space.length)];
      dropFirst(2);
      dropLast(2);
    }
  }
  const isTask = /^[\s*_[]*(?:task[\s#-]*(?:T-?)?|T-?)\d/i.test(title);
  return isTask ? { start: line.start + hashes.length, end, title, box, doneMarks } : null;
}
