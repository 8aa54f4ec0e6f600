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
};

export function readSource(raw: string, tokens: Syntax): Source {
  const blank = (token: string): string => token.replaceAll(/[^\n]/g, ' ');
  let text = '';
  for (const { 0: token, index, groups } of raw.matchAll(tokens)) {
    if (groups?.comment !== undefined) text += raw.slice(text.length, index) + blank(token);
  }
  return { text: text + raw.slice(text.length), code: raw.replaceAll(tokens, blank) };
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

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let end = text.indexOf('\n'); end !== -1 && end < offset; end = text.indexOf('\n', end + 1)) {
    line += 1;
  }
  return line;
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
