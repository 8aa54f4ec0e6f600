/** A line in bold serves as a heading, below all real ones. */
const BOLD_LEVEL = 7;

export interface Line {
  /** From 1. */
  number: number;
  text: string;
}

export interface Fence {
  language: string;
  opening: number;
  /** The number of the closing line. Null when the file ends first. */
  closing: number | null;
  lines: Line[];
}

export interface Section {
  /** Empty for the text before the first heading. */
  heading: string;
  /** With those of its subsections. */
  lines: Line[];
}

export function linesOf(text: string): Line[] {
  return text.split('\n').map((line, index) => ({ number: index + 1, text: line }));
}

export function textOf(lines: Line[]): string {
  return lines
    .map(({ text }) => text)
    .join('\n')
    .trim();
}

export function fencesIn(text: string): Fence[] {
  const fences: Fence[] = [];
  let open: { fence: Fence; mark: string } | null = null;
  for (const line of linesOf(text)) {
    const [, mark = '', language = ''] = /^(`{3,}|~{3,})\s*([^`\s]*)[^`]*$/.exec(line.text.trim()) ?? [];
    if (open && mark.startsWith(open.mark) && language === '') {
      open.fence.closing = line.number;
      open = null;
    } else if (open) {
      open.fence.lines.push(line);
    } else if (mark) {
      const fence: Fence = {
        language: language.toLowerCase(),
        opening: line.number,
        closing: null,
        lines: [],
      };
      fences.push(fence);
      open = { fence, mark };
    }
  }
  return fences;
}

/** The lines outside code fences. */
export function proseOf(text: string): Line[] {
  const fenced = new Set(
    fencesIn(text).flatMap(({ opening, closing, lines }) =>
      // A fence that is never closed must not hide the rest of the file.
      closing === null ? [] : [opening, closing, ...lines.map(({ number }) => number)],
    ),
  );
  return linesOf(text).filter(({ number }) => !fenced.has(number));
}

/** The sections whose heading matches, at any level. */
export function sectionsIn(text: string, wanted: RegExp): Section[] {
  const lines = linesOf(text);
  const headings = proseOf(text).flatMap(({ number, text: line }) => {
    const [, marks = '', written, bold] = /^(#{1,6})\s+(.*)$|^\*\*([^*]+)\*\*:?$/.exec(line.trim()) ?? [];
    const heading = (written ?? bold)?.replaceAll(/\*\*|^[^\p{L}]+|:\**$/gu, '');
    return heading === undefined ? [] : { number, level: marks.length || BOLD_LEVEL, heading };
  });
  return headings
    .filter(({ heading }) => wanted.test(heading))
    .map(({ number, level, heading }) => {
      const next = headings.find((other) => other.number > number && other.level <= level);
      return { heading, lines: lines.slice(number, next && next.number - 1) };
    });
}

export function sectionText(text: string, wanted: RegExp): string {
  return textOf(sectionsIn(text, wanted)[0]?.lines ?? []);
}
