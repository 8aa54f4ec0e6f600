import { clip, plainText } from './plain-text.ts';

const HEAD_BYTES = 1500;
/** The larger share, as a test runner sums up at the end. */
const TAIL_BYTES = 4400;
const FAILURE_BYTES = 5000;
const LONGEST_LINE = 300;
/** The lines after a failure usually hold the expected and actual values, and the place. */
const DETAIL_LINES = 12;
const GAP = '[… middle left out …]';

/** How test runners, compilers and linters name a failure. */
const FAILURE = anyOf(
  /^\s*not ok\b(?!.*# (?:TODO|SKIP))/, // TAP, Bats
  /^\s*[✗✘✕✖×❌●⨯] /, // Jest, Vitest, node:test, AVA
  /\bFAIL(?:ED|URE)?\b|^ERROR\b|\(fail\)/, // pytest, unittest, Go, Cargo, Gradle, Maven, GoogleTest, Bun
  /^\s*\d+\) \S|^\s*Fail(?:ed|ure)\b|\*\*\*Failed/, // Mocha, RSpec, PHPUnit, ExUnit, dotnet, CTest
  /^_{3,} .* _{3,}$|^E {3}|^Traceback \(/, // Python
  /^panic: |\bpanicked at\b|\bAssertion(?:Failed)?Error\b|Segmentation fault/,
  /^error(?:\[\w+\])?: |[:)] (?:- )?(?:fatal )?error\b|^\s+\d+:\d+\s+error\b/, // rustc, C, tsc, ESLint
);
/** Passing tests print these words too, so such lines get only the room that is left. */
const TROUBLE = /\b(?:\w*error|\w*exception|fail(?:ed|ure|s)?|fatal|timed out)\b/i;
const SUCCESS = /^\s*(?:ok\b|[✓✔√]|(?:--- )?PASS\b|\(pass\)|=== RUN)|\.\.\. ok$|\bPASSED\b/;

/** The start and the end of a program's output and the failures between them, as plain text short enough for a brief. */
export function excerpt(output: string): string {
  const text = plainText(output).trimEnd();
  const bytes = Buffer.from(text);
  if (bytes.length <= HEAD_BYTES + TAIL_BYTES) return text;
  // Each cut drops the short piece of a line, or else of a character, that it leaves.
  const head = bytes.toString('utf8', 0, HEAD_BYTES).replace(/\n.{0,200}$|\ufffd+$/, '');
  const tail = bytes.toString('utf8', bytes.length - TAIL_BYTES).replace(/^.{0,200}\n|^\ufffd+/, '');
  const middle = text.slice(head.length, text.length - tail.length).replace(/^\n|\n$/g, '');
  return [head, ...failuresIn(middle.split('\n').map((line) => clip(line, LONGEST_LINE))), tail].join('\n');
}

/** The lines that report failures, with a mark wherever others are left out. */
function failuresIn(lines: string[]): string[] {
  const kept = new Set<number>();
  let room = FAILURE_BYTES;
  const keep = (index: number): void => {
    const size = Buffer.byteLength(lines[index] ?? '') + (kept.has(index - 1) ? 1 : GAP.length);
    if (kept.has(index) || size > room) return;
    kept.add(index);
    room -= size;
  };
  const keepDetails = (failure: number): void => {
    const details = lines.slice(failure + 1, failure + 1 + DETAIL_LINES);
    const end = details.findIndex((line) => SUCCESS.test(line));
    for (const offset of details.slice(0, end < 0 ? undefined : end).keys()) keep(failure + 1 + offset);
  };
  const matching = (pattern: RegExp): number[] =>
    lines.flatMap((line, index) => (pattern.test(line) && !SUCCESS.test(line) ? index : []));

  // The first failure is given whole, since the others often follow from it.
  const failures = matching(FAILURE);
  for (const failure of failures) {
    keep(failure);
    if (failure === failures[0]) keepDetails(failure);
  }
  for (const failure of failures.filter((index) => kept.has(index))) keepDetails(failure);
  for (const index of matching(TROUBLE)) keep(index);

  const shown = [...kept]
    .sort((first, second) => first - second)
    .flatMap((index) => [...(kept.has(index - 1) ? [] : [GAP]), lines[index] ?? '']);
  return [...shown, GAP];
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}
