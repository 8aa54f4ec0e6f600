import type { LineSpan, Version } from './alarm.ts';
import { isTestSupport, type Language, testLanguageOf } from './languages.ts';
import {
  endOfBrackets,
  endOfIndented,
  endOfStatement,
  essence,
  lineAt,
  readSource,
  type Source,
} from './source.ts';

export type TestCase = { name: string; body: string; assertions: string[]; span: LineSpan };
export type Skip = { mark: string; target: string; span: LineSpan };

export type TestFile = {
  cases: TestCase[];
  /** Those outside any test, as in a helper or a plain script. */
  looseAssertions: string[];
  skips: Skip[];
};

type Extent = { name: string; start: number; bodyStart: number; end: number };

const TITLE = /^[\s(]*(["'`])((?:\\.|(?!\1)[^\\])*)\1/;
/** These take a table or a condition first, and the title in a second call. */
const CURRIED = /\.(each|for|skipIf|runIf|if)$/;
const DECLARED_NAME = /\b(?:def|fn|fun|void|class|mod)\s+(\w+)/;
const LOOKAHEAD = 2000;

/** Reads the tests of a file by their usual shapes. Nothing is found in a file that is no test. */
export function readTestFile(version: Version | null): TestFile {
  const language = version && testLanguageOf(version.path);
  if (!version || !language) return { cases: [], looseAssertions: [], skips: [] };
  const source = readSource(version.text, language.syntax);
  const extents = language.collected.test(version.path) ? findCases(source, language) : [];
  const ownerAt = (offset: number): Extent | undefined =>
    extents.findLast(({ start, end }) => start <= offset && offset < end);
  const assertions = [...source.code.matchAll(language.assertion)].map(({ index }) => ({
    owner: ownerAt(index),
    offset: index,
    text: essence(source.text.slice(index, endOfStatement(source.code, index))),
  }));
  const testsStart = startOfTests(version.path, source);
  return {
    cases: extents.map((extent) => ({
      name: extent.name,
      body: essence(source.text.slice(extent.bodyStart, extent.end)),
      assertions: assertions.filter(({ owner }) => owner === extent).map(({ text }) => text),
      span: spanOf(source, extent.start, extent.end),
    })),
    looseAssertions: assertions
      .filter(({ owner, offset }) => !owner && offset >= testsStart)
      .map(({ text }) => text),
    skips: [...source.code.matchAll(language.skip)].map(({ 0: mark, index }) => ({
      mark: mark.replaceAll(/\s*\n\s*/g, ''),
      target: ownerAt(index)?.name ?? targetOfMark(source, mark, index),
      span: spanOf(source, index, index),
    })),
  };
}

function findCases(source: Source, language: Language): Extent[] {
  const { code, text } = source;
  return [...code.matchAll(language.declaration)].flatMap(({ 0: declaration, index: start, groups }) => {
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
    const isCall = language.body === 'call';
    return isCall && !code.slice(head, end).includes(',') ? [] : [{ name, start, bodyStart: head, end }];
  });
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

function spanOf({ code }: Source, start: number, end: number): LineSpan {
  return { first: lineAt(code, start), last: lineAt(code, end) };
}
