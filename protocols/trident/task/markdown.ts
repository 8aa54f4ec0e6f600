import { prose } from 'enbanc';

/** Each of a task's files is kept within this length, where shrinking old entries can do it. */
const MOST_LINES = 300;

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)$/;
const HEADING = /^(#{1,6})\s+(.*)$/;

export interface Section {
  title: string;
  body: string;
}

/** Splits a text at its headings of one depth. `lead` is what comes before the first. */
export function outline(text: string, depth: number): { lead: string; sections: Section[] } {
  const lead: string[] = [];
  const parts: { title: string; lines: string[] }[] = [];
  for (const { line, heading } of scan(text).lines) {
    if (heading?.depth === depth) parts.push({ title: heading.title, lines: [] });
    else (parts.at(-1)?.lines ?? lead).push(line);
  }
  const sections = parts.map(({ title, lines }) => ({ title, body: trimmed(lines.join('\n')) }));
  return { lead: trimmed(lead.join('\n')), sections };
}

/** What stands under the first heading of that depth which starts with `title`. */
export function bodyOf(text: string, depth: number, title: string): string {
  const { sections } = outline(text, depth);
  return sections.find((found) => found.title.toLowerCase().startsWith(title.toLowerCase()))?.body ?? '';
}

/** Fits an agent's Markdown under a heading, so that its headings, fences and conflict markers cannot reshape the file. */
export function nested(text: string, under: number): string {
  const { lines, openFence } = scan(text.replaceAll(/\r\n?/g, '\n'));
  const marks = '#'.repeat(under + 1);
  const demoted = lines.map(({ line, heading }) =>
    heading && heading.depth <= under ? `${marks} ${heading.title}` : line.replace(/^<{7}/, ' $&'),
  );
  return trimmed([...demoted, openFence ?? ''].join('\n'));
}

export function section(depth: number, title: string, ...body: string[]): string {
  return blocks(`${'#'.repeat(depth)} ${prose.oneLine(title)}`, ...body);
}

/** Leaves out the empty ones. */
export function blocks(...texts: string[]): string {
  return texts.filter((text) => text !== '').join('\n\n');
}

export function bulletsIn(text: string): string[] {
  return [...text.matchAll(/^[-*][^\S\n]+(.*(?:\n {2,}[^\s|].*)*)/gm)].map(([, item = '']) =>
    prose.oneLine(item),
  );
}

/** The value of a `- Key: value` bullet, with or without emphasis on the key. */
export function fieldIn(text: string, key: string): string {
  const field = new RegExp(`^[-*] +\\**${key}\\**:\\**(.*)$`, 'im');
  // Text that has been through a web page has no-break spaces.
  return field.exec(text.replaceAll('\u00a0', ' '))?.[1]?.trim() ?? '';
}

export function table([head = [], ...rows]: string[][]): string {
  const row = (cells: string[]): string =>
    `| ${cells.map((cell) => prose.oneLine(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  return [row(head), `|${'---|'.repeat(head.length)}`, ...rows.map(row)].join('\n');
}

export function tableIn(text: string): string[][] {
  return [...text.matchAll(/^[ \t]*\|(.*)\|[ \t]*$/gm)]
    .filter(([line]) => /[^\s|:-]/.test(line))
    .map(([, cells = '']) => cells.split(/(?<!\\)\|/).map((cell) => cell.trim()));
}

/** Renders a file with as many entries in full as its size allows: at most `most`, and at least one. */
export function fitted(most: number, render: (inFull: number) => string): string {
  for (let inFull = Math.max(most, 1); ; inFull--) {
    const text = render(inFull);
    if (inFull === 1 || text.split('\n').length <= MOST_LINES) return text;
  }
}

interface Line {
  line: string;
  heading: { depth: number; title: string } | null;
}

/**
 * Finds the headings outside code fences. It goes line by line on purpose: a CommonMark lexer lets an agent's
 * `<script>`, or a badly indented fence in a list, swallow all the sections that follow.
 */
function scan(text: string): { lines: Line[]; openFence: string | null } {
  const lines: Line[] = [];
  let openFence: string | null = null;
  for (const line of text.split('\n')) {
    const [, marks, title = ''] = (openFence === null && HEADING.exec(line)) || [];
    lines.push({ line, heading: marks ? { depth: marks.length, title: prose.oneLine(title) } : null });
    const [, fence, rest = ''] = FENCE.exec(line) ?? [];
    if (openFence === null) openFence = fence ?? null;
    else if (fence?.startsWith(openFence) && rest.trim() === '') openFence = null;
  }
  return { lines, openFence };
}

/** Keeps the indent of the first line. */
function trimmed(text: string): string {
  return text.replace(/^\s*\n/, '').trimEnd();
}
