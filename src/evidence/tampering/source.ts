import { runAtOnce, type Steps } from '../../base/pacing.ts';

/** Two views of a file that keep its offsets, so that a match in one can be read in the other. */
export type Source = {
  /** With comments blanked. */
  text: string;
  /** With strings blanked as well. */
  code: string;
};

/** Matches each comment, as the group `comment`, and each string. */
export type Syntax = RegExp;

const SLASH_COMMENT = /\/\/(?!go:build\b).*|\/\*[\s\S]*?\*\//;
const HASH_COMMENT = /#.*/;
const QUOTED = /"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'/;
const TRIPLE_QUOTED = /"""[\s\S]*?"""|'''[\s\S]*?'''/;
const TEMPLATE = /`(?:\\[\s\S]|[^`\\])*`/;
const REGEX_LITERAL = /\/(?<=[(,=:[!&|?~]\s{0,40}\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/[\\\n])+\//;
const RUST_STRING = /\br(?<fence>#*)"[\s\S]*?"\k<fence>|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'/;
const HEREDOC = /<<[~-]['"]?(?<tag>[A-Z_]+)\b[\s\S]*?^[ \t]*\k<tag>$/;

export const SYNTAX = {
  javascript: syntax(SLASH_COMMENT, QUOTED, TEMPLATE, REGEX_LITERAL),
  python: syntax(HASH_COMMENT, TRIPLE_QUOTED, QUOTED),
  go: syntax(SLASH_COMMENT, QUOTED, /`[^`]*`/),
  rust: syntax(SLASH_COMMENT, RUST_STRING),
  java: syntax(SLASH_COMMENT, TRIPLE_QUOTED, QUOTED),
  ruby: syntax(/#.*|^=begin[\s\S]*?^=end/, HEREDOC, QUOTED, REGEX_LITERAL),
  shell: syntax(/(?<![^\s;])#.*/, QUOTED),
};

export function readSource(raw: string, tokens: Syntax): Source {
  return runAtOnce(scanSource(raw, tokens));
}

export function* scanSource(raw: string, tokens: Syntax): Steps<Source> {
  let text = '';
  let code = '';
  for (const { 0: token, index, groups } of raw.matchAll(tokens)) {
    const blanked = blank(token);
    if (groups?.comment !== undefined) text += raw.slice(text.length, index) + blanked;
    code += raw.slice(code.length, index) + blanked;
    yield;
  }
  return { text: text + raw.slice(text.length), code: code + raw.slice(code.length) };
}

/** Keeps every offset and line. */
export function blank(text: string): string {
  return text.replaceAll(/[^\n]+/g, (line) => ' '.repeat(line.length));
}

/** Leaves out all that a formatter may change: spacing, quotes, separators and brackets. */
export function essence(text: string): string {
  return text.replaceAll(/[\s"'`\\,;(){}]/g, '');
}

/** The offset just after the bracket that closes the first one from `start`. */
export function endOfBrackets(code: string, start: number): number {
  let depth = 0;
  for (let offset = start; offset < code.length; offset += 1) {
    const step = depthStep(code.charAt(offset));
    depth += step;
    if (step < 0 && depth <= 0) return offset + 1;
  }
  return code.length;
}

/** A statement runs on through open brackets, and through lines that go on with a dot. */
export function endOfStatement(code: string, start: number): number {
  let depth = 0;
  for (let offset = start; offset < code.length; offset += 1) {
    const character = code.charAt(offset);
    depth += depthStep(character);
    if (depth < 0 || (depth === 0 && character === ';')) return offset;
    if (depth === 0 && character === '\n' && !/^\s*\./.test(code.slice(offset, offset + 200))) return offset;
  }
  return code.length;
}

/** The end of the lines that are indented deeper than the one at `start`. */
export function endOfIndented(code: string, start: number): number {
  const line = code.slice(code.lastIndexOf('\n', start) + 1, start + 200);
  const dedent = new RegExp(`\\n[ \\t]{0,${Math.max(0, line.search(/\S/))}}[^\\s)]`, 'g');
  dedent.lastIndex = start;
  return dedent.exec(code)?.index ?? code.length;
}

/** Gives the line of any offset, after one pass over the text. */
export function lineFinder(text: string): (offset: number) => number {
  const ends: number[] = [];
  for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', end + 1)) ends.push(end);
  return (offset) => countBelow(ends, offset) + 1;
}

export function lineAt(text: string, offset: number): number {
  return lineFinder(text)(offset);
}

/** How many of the ascending numbers are less than the limit. */
export function countBelow(ascending: number[], limit: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

function depthStep(character: string): number {
  if ('([{'.includes(character)) return 1;
  return ')]}'.includes(character) ? -1 : 0;
}

function syntax(comment: RegExp, ...strings: RegExp[]): Syntax {
  return new RegExp(
    [`(?<comment>${comment.source})`, ...strings.map(({ source }) => source)].join('|'),
    'gm',
  );
}
