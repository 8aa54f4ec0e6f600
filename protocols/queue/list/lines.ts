/** A line of Markdown. A lexer would lose the offsets that ticking needs, and refuse boxes that people do write. */
export type Line = {
  number: number;
  /** The offset of `text` in the file. */
  start: number;
  /** The line with spaces in place of its HTML comments and of what a paste left unseen, so that offsets hold. */
  text: string;
  indent: number;
  /** `fence` opens a code block, and `code` is the rest of it. */
  kind: 'prose' | 'blank' | 'quote' | 'fence' | 'code' | 'hidden';
};

/** A code fence or a comment that runs to the end of the file. */
export type Unclosed = { line: number; what: string };

const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?!.*`)|~{3,})/;
/** A box behind a colour code or a zero-width space would otherwise be missed in silence. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code begins with ESC.
const UNSEEN = /\x1b\[[\d;]*m|[\u200b\u200e\u200f\u2060\ufeff]/g;
const CODE_SPAN_OR_COMMENT = /``.*?``|`[^`]*`|<!--/g;

export function readLines(source: string): { lines: Line[]; unclosed: Unclosed | null } {
  const lines = splitLines(source);
  let unclosed: Unclosed | null = null;
  let fence: string | null = null;
  let commentEnd = 0;
  const nextClose = finder(source, /-->/g);
  const nextBlankLine = finder(source, /\n[ \t]*\r?\n|\r[ \t]*\r/g);

  for (const line of lines.slice(hideFrontMatter(lines))) {
    if (fence !== null) {
      line.kind = 'code';
      const mark = line.text.trim();
      if (mark.startsWith(fence) && /^(`+|~+)$/.test(mark)) [fence, unclosed] = [null, null];
      continue;
    }
    const isInComment = commentEnd > line.start;
    fence = isInComment ? null : (FENCE.exec(line.text)?.[1] ?? null);
    if (fence !== null) {
      line.kind = 'fence';
      unclosed = { line: line.number, what: 'code fence' };
      continue;
    }
    const written = line.text;
    if (isInComment) blankOut(line, line.start, commentEnd);
    for (const { 0: found, index } of line.text.matchAll(CODE_SPAN_OR_COMMENT)) {
      const at = line.start + index;
      if (found !== '<!--' || at < commentEnd) continue;
      const close = nextClose(at + 2);
      // A comment that begins within a line cannot reach past its paragraph.
      if (index > line.text.search(/\S/) && close >= nextBlankLine(at)) continue;
      if (close === Infinity) unclosed = { line: line.number, what: 'comment' };
      commentEnd = close + '-->'.length;
      blankOut(line, at, commentEnd);
    }
    if (line.text.trim() === '') line.kind = isInComment || written !== line.text ? 'hidden' : 'blank';
    else if (/^\s*>/.test(line.text)) line.kind = 'quote';
  }
  return { lines, unclosed };
}

/** The lines as a reader sees them, less the indent that they share. */
export function joinLines(lines: Line[]): string {
  const shown = lines.filter(({ kind }) => kind !== 'hidden').map(({ text }) => text.trimEnd());
  const shared = shown.reduce((least, text) => (text ? Math.min(least, text.search(/\S/)) : least), Infinity);
  return shown
    .map((text) => text.slice(shared))
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd();
}

function splitLines(source: string): Line[] {
  return [...source.matchAll(/(\ufeff?)([^\r\n]*)(?:\r\n?|\n|$)/g)].map(
    ({ 1: byteOrderMark = '', 2: text = '', index }, count) => ({
      number: count + 1,
      start: index + byteOrderMark.length,
      text: text.replaceAll(UNSEEN, (found) => ' '.repeat(found.length)),
      indent: indentOf(text.replaceAll(UNSEEN, '')),
      kind: 'prose',
    }),
  );
}

function indentOf(text: string): number {
  return text.slice(0, text.search(/\S|$/)).replaceAll('\t', '    ').length;
}

/** Returns how many lines the YAML at the top takes. */
function hideFrontMatter(lines: Line[]): number {
  const isRule = (line?: Line): boolean => line?.text.trimEnd() === '---';
  if (!isRule(lines[0]) || !/^[\w-]+:/.test(lines[1]?.text ?? '')) return 0;
  const count = lines.findIndex((line, index) => index > 0 && isRule(line)) + 1;
  for (const line of lines.slice(0, count)) line.kind = 'hidden';
  return count;
}

function blankOut(line: Line, from: number, to: number): void {
  const [start, end] = [from - line.start, Math.min(to - line.start, line.text.length)];
  line.text = line.text.slice(0, start).padEnd(end) + line.text.slice(end);
}

/** Finds the next match from offsets that only grow, and searches no text twice. */
function finder(source: string, pattern: RegExp): (from: number) => number {
  let found = -1;
  return (from) => {
    if (found >= from) return found;
    pattern.lastIndex = from;
    found = pattern.exec(source)?.index ?? Infinity;
    return found;
  };
}
