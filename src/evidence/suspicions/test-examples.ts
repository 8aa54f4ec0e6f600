import type { Steps } from '../../base/pacing.ts';
import { countBelow, endOfStatement, type Source, SYNTAX, scanSource } from '../tampering/source.ts';
import { type Literal, readLiterals } from './literals.ts';
import type { Dialect } from './program.ts';

/** The distinct literals of one assertion, or of one row of a table. */
export type Example = string[];

/** Go's assertions are `if` statements. */
const ASSERTION =
  /\b(?:assert\w*|ASSERT_\w+|EXPECT_\w+|[eE]xpect|refute\w*|require(?=\.[A-Z])|t\.(?:is|\w*[eE]qual|same))\b|^.*(?:\.should|\.must_|\bshouldBe)|\bif\b.*(?:!=|!\w+\.\w*Equal)/gm;
/** A bracket that is an item of a list, or a call that makes a row. */
const ROW = /(?:[[{(,]\s*|\b(?:param|of|arguments|case|test_case))(?=[[{(])/g;
const ASSIGNED =
  /^\s*(?:(?:const|let|var|val|mut|final)\s+)*(?:[\w<>[\]]+\s+)?(\w+)(?:, \w+)?(?:: \w+)?\s*:?=[^=>]/;
const LONGEST_EXAMPLE = 400;
const MOST_LITERALS = 12;
const SETUP_LINES = 3;

/** The examples of a test file that have two or more literals. */
export function* readExamples(text: string, dialect: Dialect): Steps<Example[]> {
  const source = yield* scanSource(text, SYNTAX[dialect === 'c' ? 'java' : dialect]);
  const { code } = source;
  const literals = yield* readLiterals(source, dialect);
  const starts = literals.map(({ start }) => start);
  const between = (start: number, end: number): Literal[] =>
    literals.slice(countBelow(starts, start), countBelow(starts, end));
  const examples: Example[] = [];
  const add = (found: Literal[]): void => {
    const values = [...new Set(found.map(({ value }) => value))];
    if (values.length >= 2 && values.length <= MOST_LITERALS) examples.push(values);
  };

  for (const { 0: head, index } of code.matchAll(ASSERTION)) {
    const statement = code.slice(index, index + LONGEST_EXAMPLE);
    const length = head.startsWith('if')
      ? statement.search(/\{\s*\n|\{\s*t\.|\n|$/)
      : endOfStatement(statement, 0);
    const own = between(index, index + length);
    const setup = setupOf(source, index, statement.slice(0, length)).flatMap(([start, end]) =>
      between(start, end),
    );
    add(own);
    if (setup.length > 0) add([...setup, ...own]);
    yield;
  }
  for (const { 0: lead, index } of code.matchAll(ROW)) {
    const start = index + lead.length + 1;
    const inside = code.slice(start, start + LONGEST_EXAMPLE).replaceAll(/[\n;]/g, ' ');
    const length = endOfStatement(inside, 0);
    const isTable = /^\s*[[{(]/.test(inside) && /^[^\]})]*[\]})]\s*,\s*[[{(]/.test(inside);
    const hasSibling =
      /^[\])}]\s*,\s*[[{(]/.test(inside.slice(length)) ||
      /[\])}]\s*,\s*$/.test(code.slice(Math.max(0, index - 20), start - 1));
    const isRow = hasSibling || /\w/.test(lead) || /[[{]\s*$/.test(lead);
    if (length < inside.length && isRow && !isTable) add(between(start, start + length));
    yield;
  }
  return examples;
}

/** The lines just above an assertion that give its variables their values, as in `got := add(2, 3)`. */
function setupOf({ code }: Source, offset: number, assertion: string): [number, number][] {
  const names = new Set(assertion.match(/\w+/g));
  const from = Math.max(0, offset - LONGEST_EXAMPLE);
  const above = [...code.slice(from, offset).matchAll(/.*\n/g)].slice(-SETUP_LINES);
  return above
    .filter(([line]) => names.has(ASSIGNED.exec(line)?.[1] ?? ''))
    .map(({ 0: line, index }) => [from + index, from + index + line.length]);
}
