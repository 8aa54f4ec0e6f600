import { mapInSteps, runAtOnce, type Steps } from '../../base/pacing.ts';
import type { LineSpan, Version } from './alarm.ts';
import { isTestSupport, type Language, testLanguageOf } from './languages.ts';
import {
  countBelow,
  endOfBrackets,
  endOfIndented,
  endOfStatement,
  essence,
  lineFinder,
  type Source,
  scanSource,
} from './source.ts';

export type TestCase = { name: string; body: string; assertions: string[]; span: LineSpan };
export type Skip = {
  mark: string;
  target: string;
  span: LineSpan;
  /** The slice of the file's cases that it applies to. Null when it may apply to any, as in a hook. */
  covers: { from: number; to: number } | null;
};

export type TestFile = {
  cases: TestCase[];
  /** Those outside any test, as in a helper or a plain script. */
  looseAssertions: string[];
  skips: Skip[];
};

type Range = { start: number; end: number };
type Extent = Range & { name: string; bodyStart: number; isUntitled?: boolean };
/** The innermost test around an offset. */
type OwnerAt = (offset: number) => Extent | undefined;

const TITLE = /^[\s(]*(["'`])((?:\\.|(?!\1)[^\\])*)\1/;
/** These take a table or a condition first, and the title in a second call. */
const CURRIED = /\.(each|for|skipIf|runIf|if)$/;
const DECLARED_NAME = /\b(?:def|fn|fun|void|class|mod)\s+(\w+)/;
const GROUP_MARK = /^x?(?:describe|suite|context)\b|^test\.describe\b/;
const ALIAS = /(?:^|\n)(?!pytestmark\b)(\w+) = $/;
const LOOKAHEAD = 2000;

/** Reads the tests of a file by their usual shapes. Nothing is found in a file that is no test. */
export function readTestFile(version: Version | null): TestFile {
  return runAtOnce(scanTestFile(version));
}

export function* scanTestFile(version: Version | null): Steps<TestFile> {
  const language = version && testLanguageOf(version.path);
  if (!version || !language) return { cases: [], looseAssertions: [], skips: [] };
  const source = yield* scanSource(version.text, language.syntax);
  const { code, text } = source;
  const declarations = language.collected.test(version.path) ? code.matchAll(language.declaration) : [];
  const extents = (yield* mapInSteps(declarations, (match) => extentOf(match, source, language))).flat();
  const starts = extents.map(({ start }) => start);
  const ownerAt = ownerFinder(extents, starts);
  const lineAt = lineFinder(code);

  const cases = new Map<Extent, TestCase>();
  for (const extent of extents) {
    const body = essence(text.slice(extent.bodyStart, extent.end));
    const span = { first: lineAt(extent.start), last: lineAt(extent.end) };
    cases.set(extent, { name: extent.name, body, assertions: [], span });
    yield;
  }

  const looseAssertions: string[] = [];
  const testsStart = startOfTests(version.path, source);
  for (const { index } of code.matchAll(language.assertion)) {
    const owner = ownerAt(index);
    const assertion = essence(text.slice(index, endOfStatement(code, index)));
    if (owner) cases.get(owner)?.assertions.push(assertion);
    else if (index >= testsStart) looseAssertions.push(assertion);
    yield;
  }

  const skips = yield* mapInSteps(code.matchAll(language.skip), ({ 0: written, index }): Skip => {
    const mark = written.replaceAll(/\s*\n\s*/g, '');
    const range = rangeOfMark(source, language, written, index, ownerAt);
    return {
      mark,
      target: ownerAt(index)?.name ?? targetOfMark(source, written, index),
      span: { first: lineAt(index), last: lineAt(index) },
      covers: range ? { from: countBelow(starts, range.start), to: countBelow(starts, range.end) } : null,
    };
  });
  return { cases: [...cases.values()], looseAssertions, skips };
}

function extentOf(match: RegExpExecArray, source: Source, language: Language): Extent[] {
  const { code, text } = source;
  const { 0: declaration, index: start, groups } = match;
  const declared = start + declaration.length;
  const head = CURRIED.test(declaration) ? endOfTable(source, declared) : declared;
  const end = endOfCase(code, language, head);
  if (groups?.name !== undefined) return [{ name: groups.name, start, bodyStart: head, end }];
  const title = TITLE.exec(text.slice(head, end));
  if (title) {
    return [{ name: title[2]?.replaceAll('\\', '') ?? '', start, bodyStart: head + title[0].length, end }];
  }
  // A test with a computed title, or with none, goes by how it begins.
  const name = /^[\s(]*([^,\n]*)/.exec(text.slice(head, end))?.[1] ?? '';
  if (language.body === 'call' && !code.slice(head, end).includes(',')) return [];
  return [{ name, start, bodyStart: head, end, isUntitled: true }];
}

function ownerFinder(extents: Extent[], starts: number[]): OwnerAt {
  const parents = new Map<Extent, Extent | undefined>();
  const around = (latest: Extent | undefined, offset: number): Extent | undefined => {
    let extent = latest;
    while (extent && extent.end <= offset) extent = parents.get(extent);
    return extent;
  };
  for (const [place, extent] of extents.entries())
    parents.set(extent, around(extents[place - 1], extent.start));
  return (offset) => around(extents[countBelow(starts, offset + 1) - 1], offset);
}

/** A table is an argument or a template, which is blank in the code. */
function endOfTable({ code, text }: Source, start: number): number {
  return text.charAt(start) === '`'
    ? code.indexOf('(', start)
    : endOfBrackets(code, code.indexOf('(', start));
}

function endOfCase(code: string, { body }: Language, head: number): number {
  if (body === 'indented') return endOfIndented(code, head - 1);
  const opening = code.indexOf(body === 'call' ? '(' : '{', head);
  return opening === -1 ? code.length : endOfBrackets(code, opening);
}

/** A Rust file has the program first, whose assertions are not a test's. */
function startOfTests(path: string, { code }: Source): number {
  if (!path.endsWith('.rs') || isTestSupport(path) || path.endsWith('tests.rs')) return 0;
  const module = code.search(/#\[cfg\(test\)\]\s*mod\s+\w+\s*\{/);
  return module === -1 ? code.length : module;
}

/** An annotation belongs to what is declared next, and a mark on a group to the group's title. */
function targetOfMark({ code, text }: Source, mark: string, offset: number): string {
  const start = offset + mark.length;
  if (/^[@#]/.test(mark)) return DECLARED_NAME.exec(code.slice(start, start + LOOKAHEAD))?.[1] ?? '';
  return TITLE.exec(text.slice(start, start + LOOKAHEAD))?.[2] ?? '';
}

/** The test, class or group that a mark applies to, where that can be told. */
function rangeOfMark(
  source: Source,
  language: Language,
  mark: string,
  offset: number,
  ownerAt: OwnerAt,
): Range | undefined {
  const { code } = source;
  const after = offset + mark.length;
  if (GROUP_MARK.test(mark)) {
    const head = CURRIED.test(mark) || code.startsWith('.each', after) ? endOfTable(source, after) : after;
    return { start: offset, end: endOfCase(code, language, head) };
  }
  const owner = ownerAt(offset);
  // Playwright's `test.skip(condition, reason)` looks like a test, and skips whatever is around it.
  const isCondition = owner?.isUntitled && owner.start === offset && /^test\.(skip|fixme)$/.test(mark);
  if (owner) return isCondition ? ownerAt(offset - 1) : owner;
  const alias = ALIAS.exec(code.slice(Math.max(0, offset - 100), offset))?.[1];
  if (alias !== undefined) return rangeOfAlias(source, language, alias, ownerAt);
  if (!/^(@|#\[)/.test(mark) && !isInDecorator(code, offset)) return undefined;
  return rangeOfDecorated(source, language, offset, ownerAt);
}

function rangeOfDecorated(
  { code }: Source,
  language: Language,
  offset: number,
  ownerAt: OwnerAt,
): Range | undefined {
  const declared = DECLARED_NAME.exec(code.slice(offset, offset + LOOKAHEAD));
  if (!declared) return undefined;
  const head = offset + declared.index + declared[0].length;
  if (/^(class|mod)\b/.test(declared[0])) return { start: offset, end: endOfCase(code, language, head) };
  return ownerAt(head - 1);
}

/** A mark that is kept under a name applies from its first use as a decorator to its last. */
function rangeOfAlias(
  source: Source,
  language: Language,
  alias: string,
  ownerAt: OwnerAt,
): Range | undefined {
  const uses = [...source.code.matchAll(new RegExp(`@?\\b${alias}\\b(?! = )`, 'g'))];
  const ranges = uses.flatMap(({ 0: use, index }) =>
    use.startsWith('@') ? (rangeOfDecorated(source, language, index, ownerAt) ?? []) : [],
  );
  const [first] = ranges;
  if (!first || ranges.length < uses.length) return undefined;
  return { start: first.start, end: ranges.reduce((last, { end }) => Math.max(last, end), 0) };
}

/** As is the mark on one row of a `parametrize` table. */
function isInDecorator(code: string, offset: number): boolean {
  const from = Math.max(0, offset - LOOKAHEAD);
  const decorator = code.slice(from, offset).lastIndexOf('@');
  return decorator !== -1 && endOfStatement(code.slice(from, offset), decorator) === offset - from;
}
