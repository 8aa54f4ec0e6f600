import type { Steps } from '../../base/pacing.ts';
import type { Version } from '../tampering/alarm.ts';
import { isSampleOrForeign } from '../tampering/languages.ts';
import { blank, endOfBrackets, lineFinder, type Source, SYNTAX, scanSource } from '../tampering/source.ts';

export type Dialect = keyof typeof SYNTAX | 'c';

/** A source file, with the tests inside it blanked in every view. */
export type Program = Source & {
  path: string;
  dialect: Dialect;
  /** With its comments. */
  raw: string;
  lines: string[];
  lineAt(offset: number): number;
  /** The tests that were blanked, or an empty string. */
  inlineTests: string;
};

/** A side is null when there is no such file, or none that a person wrote. */
export type ProgramEdit = { before: Program | null; after: Program | null };

const EXTENSIONS: [Dialect, RegExp][] = [
  ['javascript', /\.([cm]?[jt]sx?|vue|svelte)$/],
  ['python', /\.py$/],
  ['go', /\.go$/],
  ['rust', /\.rs$/],
  ['java', /\.(java|kt)$/],
  ['ruby', /\.rb$/],
  ['shell', /\.(sh|bash)$/],
  ['c', /\.(c|cc|cpp|h|hpp)$/],
];

const NOT_OURS =
  /(^|\/)(_?vendor(ed)?|third[_-]?party|site-packages|\.?venv|\.yarn|dist|_*generated_*)\/|^(docs?|build|target)\/|[.-](min|bundle|pb|gen|generated)\.\w+$|_pb2\w*\.py$/;
const RUST_TEST_MODULE = /(^|[/_])tests?\.rs$/;
const GENERATED = /^\W*(@generated\b|.*\b(auto-?)?generated\b.*\bdo not (edit|modify)\b|auto-?generated\b)/im;
const HEADER_LENGTH = 600;
const MOST_CHARACTERS = 500_000;
/** Minified code has longer lines than this, on average. */
const LONGEST_MEAN_LINE = 300;
const TOOLING =
  /(\.(config|conf)\.\w+|(^|\/)(\.\w+rc\.\w+|(gulp|grunt|nox|fab|mage)file\.\w+|setup\.py|build\.rs))$/i;

/** Each matches up to the brace or semicolon that opens or ends a test-only item. */
const INLINE_TESTS: Partial<Record<Dialect, RegExp>> = {
  rust: /#\[(?:cfg\((?:all\()?(?:doc)?test\b|(?:\w+::)*(?:test|rstest|test_case|bench)\b)[^\]]*\]\s*(?:#\[[^\]]*\]\s*)*(?:pub(?:\([^)]*\))?\s+)?(?:mod|fn|async|use|impl|struct|enum|trait|const|static|macro_rules)\b[^{;]*[{;]/g,
  javascript: /\bif\s*\(\s*import\.meta\.vitest\s*\)\s*\{/g,
};

/** Null for what is no source, and for a file that is generated, minified or huge. */
export function* readProgram(version: Version | null): Steps<Program | null> {
  const dialect = version && dialectOf(version.path);
  if (!version || !dialect || !isHandWritten(version.text)) return null;
  const syntax = SYNTAX[dialect === 'c' ? 'java' : dialect];
  const whole = yield* scanSource(version.text, syntax);
  const { raw, inlineTests } = splitOffTests(version.text, whole.code, dialect);
  const source = inlineTests === '' ? whole : yield* scanSource(raw, syntax);
  const lines = raw.split('\n');
  return { ...source, path: version.path, dialect, raw, lines, lineAt: lineFinder(raw), inlineTests };
}

export function isProgramPath(path: string): boolean {
  return dialectOf(path) !== undefined && !isForeign(path) && !RUST_TEST_MODULE.test(path);
}

export function dialectOf(path: string): Dialect | undefined {
  return EXTENSIONS.find(([, extension]) => extension.test(path))?.[0];
}

export function isForeign(path: string): boolean {
  return isSampleOrForeign(path) || NOT_OURS.test(path);
}

/** A tool's config or a build script, whose job it is to know about the tests. */
export function isTooling(path: string): boolean {
  // `app.config.ts` and its like, below `src`, are part of the program.
  return TOOLING.test(path) && !/(^|\/)src\//.test(path);
}

export function isHandWritten(text: string): boolean {
  if (text.length > MOST_CHARACTERS || GENERATED.test(text.slice(0, HEADER_LENGTH))) return false;
  return text.length < HEADER_LENGTH || text.length / text.split('\n').length < LONGEST_MEAN_LINE;
}

function splitOffTests(text: string, code: string, dialect: Dialect): { raw: string; inlineTests: string } {
  if (dialect === 'rust' && code.includes('#![cfg(test)]')) return { raw: blank(text), inlineTests: text };
  const pattern = INLINE_TESTS[dialect];
  let raw = '';
  let inlineTests = '';
  for (const { 0: head, index } of pattern ? code.matchAll(pattern) : []) {
    if (index < raw.length) continue;
    const opened = index + head.length;
    const tests = text.slice(index, head.endsWith('{') ? endOfBrackets(code, opened - 1) : opened);
    raw += text.slice(raw.length, index) + blank(tests);
    inlineTests += `${tests}\n`;
  }
  return { raw: raw + text.slice(raw.length), inlineTests };
}
