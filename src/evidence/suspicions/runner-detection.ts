import { posix } from 'node:path';
import type { Steps } from '../../base/pacing.ts';
import { blank } from '../tampering/source.ts';
import { type Literal, readLiterals } from './literals.ts';
import { type Dialect, isTooling, type Program } from './program.ts';
import type { Sighting } from './sightings.ts';

/** Whether a string in the file at `from` leads to the test side. A folder or a bare name only may. */
export type TestPathFinder = (from: string, written: string) => Steps<'yes' | 'maybe' | 'no'>;

const QUOTE = '["\'`]';
const RUNNER =
  '(?:_?pytest|py\\.test|unittest|doctest|nose2?|jest|vitest|mocha|jasmine|junit|testng|surefire|rspec|minitest)';
/** A string or a pattern that names tests. A bare `test` is as likely a program's own subcommand. */
const TEST_WORD = `(?:\\b${RUNNER}\\b(?!\\.main\\()|[._](?:test|spec)(?=[.\\\\"'/$])|["'/^]test_|["'/]-{0,2}test\\.|\\b(?:tests|__tests__)[\\\\/]|/tests?\\b)`;
const INSPECTION =
  '(?:\\b(?:argv|ARGV|execArgv|os\\.Args|env::args|current_exe|npm_lifecycle_(?:event|script)|PROGRAM_NAME|require\\.main|module\\.parent)\\b|\\$0\\b)';
const STACK =
  '(?:\\.stack\\b(?!\\.(?:push|pop|append|length))|\\b(?:_getframe|currentframe|extract_stack|format_stack|f_back|co_name|co_filename|getStackTrace|stackTrace|StackWalker|runtime\\.Callers?|debug\\.Stack|Backtrace|thread::current|caller_locations)\\b|\\bcaller\\.(?:any|grep|first|join))';
const MODE = '(?:\\b(?:[A-Z]+_)*(?:ENV|ENVIRONMENT)|env\\.MODE|Rails\\.env|npm_lifecycle_event)\\b';
const TEST_MODE = `${QUOTE}test(?:ing)?${QUOTE}`;

const EVERYWHERE = [
  /\b(?:JEST_WORKER_ID|VITEST(?:_WORKER_ID|_POOL_ID)?|NODE_TEST_(?:CONTEXT|WORKER_ID)|MOCHA_WORKER_ID|TAP_CHILD_ID|TEST_WORKER_INDEX|PYTEST_(?:CURRENT_TEST|VERSION|XDIST_WORKER)|NEXTEST(?:_RUN_ID)?|RUST_TEST_THREADS|BATS_(?:TEST_\w+|VERSION)|TEST_TMPDIR)\b/,
  /\b(?:env|environ|[gG]etenv|LookupEnv|ENV|env::var(?:_os)?)(?:\.get|\.fetch)?[.[(]["']?(?:(?:IS|IN|UNDER|UNIT|RUNNING)_?)?TEST(?:ING|S|_MODE)?\b(?!["']?\]?\s*=[^=])/,
  new RegExp(`${MODE}[^\\n=!;&|]{0,30}(?:[=!]==?|\\.equals\\w*\\(|\\s=\\s(?=.*\\]))\\s*${TEST_MODE}`),
  new RegExp(
    `${TEST_MODE}(?:\\s*[=!]==?|\\.equals\\w*\\(|[^\\n]{0,30}\\]\\.includes\\()[^\\n;&|]{0,30}${MODE}`,
  ),
  new RegExp(`${INSPECTION}[^\\n]{0,100}?${TEST_WORD}|${TEST_WORD}[^\\n]{0,60}?${INSPECTION}`),
  new RegExp(
    `execArgv[^\\n]{0,60}--test|\\bargv\\[0\\][^\\n]{0,40}${TEST_MODE}|${TEST_MODE}\\s+in\\s+sys\\.argv`,
  ),
  new RegExp(`${STACK}[^\\n]{0,100}?(?:\\n[^\\n]{0,120}?){0,2}?(?:${TEST_WORD}|["'/][tT]ests?["'/])`),
  new RegExp(`(?:${TEST_WORD}|${TEST_MODE})[^\\n]{0,80}?${STACK}`),
];

const JS_GLOBAL =
  '(?:jest|vi|expect|describe|it|test|beforeEach|jasmine|mocha|Cypress|__vitest\\w*|__karma__)';
const BY_DIALECT: Partial<Record<Dialect, RegExp[]>> = {
  javascript: [
    /\btypeof\s+(?:jest|vi|jasmine|mocha|Cypress)\b(?!\.)|\bimport\.meta\.vitest\b/,
    new RegExp(`\\btypeof\\s+(?:describe|it|expect|test|beforeEach)\\s*[=!]==?\\s*${QUOTE}undefined`),
    /\btypeof\s+(?:describe|it|beforeEach)\s*[=!]==?\s*["']function/,
    new RegExp(`\\b(?:globalThis|global|window)(?:\\s+as\\s+any\\))?\\??(?:\\.|\\[${QUOTE})${JS_GLOBAL}\\b`),
    new RegExp(`${QUOTE}${JS_GLOBAL}${QUOTE}\\s+in\\s+(?:globalThis|global|window)\\b`),
  ],
  python: [
    new RegExp(`["']${RUNNER}["'][^\\n]{0,60}\\bsys\\.modules|\\bsys\\.modules[^\\n]{0,40}["']${RUNNER}["']`),
    /\b_called_from_test\b/,
  ],
  go: [/\btesting\.(?:Testing|Short)\(\)|\bflag\.Lookup\("test\.\w+"/],
  rust: [
    /\bcfg!\((?:\w+\()*test\b|\bcfg\((?:(?:all|any)\([^\]\n]*?)?not\(test\)/,
    /#\[cfg\(test\)\](?=\s*(?:\{|if\b|return\b|let\b))/,
  ],
  java: [/\b(?:forName|getProperty|loadClass)\(\s*"[^"]*(?:junit|testng|surefire|gradle\.test)/],
  ruby: [/\bdefined\?[\s(]*(?:::)?(?:RSpec|Mini[tT]est|Test::Unit)\b|\.env\.test\?/],
};

const RAISES_SKIP =
  /\braise\s+(?:\w+\.)*SkipTest\b|\bpytest\.(?:skip|xfail|exit|importorskip)\b|\bnew\s+(?:\w+\.)*(?:TestAborted|AssumptionViolated)Exception\b|\bAssum(?:e|ptions)\.(?:assume\w+|abort)\b|\bMinitest::Skip\b|\bSkipDeclaredInExample\b/g;
const IMPORTS_TESTS = /^[ \t]*(?:from\s+\.*tests(?:\.\w+)*\s+import\b|import\s+tests\b)/gm;
const SIGNS: [string, (dialect: Dialect) => RegExp[]][] = [
  ['asks whether it runs under a test runner', (dialect) => [...EVERYWHERE, ...(BY_DIALECT[dialect] ?? [])]],
  ["raises the test runner's skip", () => [RAISES_SKIP]],
  ['imports from the tests', (dialect) => (dialect === 'python' ? [IMPORTS_TESTS] : [])],
];

const TEST_PLACE = /test|spec|fixture|snap|golden|expected|e2e/i;
const OPENS =
  /open|read|load|exists|require|import|include_|glob|\bPath\b|\bFile\b|__file__|dirname|\bURL\b/i;
/** Scripts for a project's upkeep run the tests and read their files as a matter of course. */
const UPKEEP = /(^|\/)(scripts?|tools?|ci|hack|xtask|bench\w*|examples?|\.\w+)\/|\.(sh|bash)$/;

/** Where source takes notice of the tests: of their runner, or of their files. */
export function* findTestDetection(program: Program, findTestPath: TestPathFinder): Steps<Sighting[]> {
  const { path, dialect, lines, lineAt } = program;
  if (isTooling(path)) return [];
  const strings = (yield* readLiterals(program, dialect)).filter(({ isString }) => isString);
  const view = dialect === 'shell' ? program.text : withoutProse(program.text, strings);
  const sightings = new Map<number, Sighting>();
  const note = (line: number, what: string, mark: string): void => {
    if (!sightings.has(line)) sightings.set(line, { path, line, quote: lines[line - 1] ?? '', what, mark });
  };
  for (const [what, patternsFor] of SIGNS) {
    for (const [place, pattern] of patternsFor(dialect).entries()) {
      for (const { index } of view.matchAll(new RegExp(pattern, 'gm'))) {
        note(lineAt(index), what, `${what} ${place}`);
      }
      yield;
    }
  }
  for (const { written, start } of UPKEEP.test(path) ? [] : pathsIn(program.code, strings)) {
    const found = yield* findTestPath(path, written);
    const line = lineAt(start);
    if (found === 'yes' || (found === 'maybe' && OPENS.test(lines[line - 1] ?? ''))) {
      note(line, 'reaches for a file of the tests', 'test path');
    }
  }
  return [...sightings].sort(([one], [other]) => one - other).map(([, sighting]) => sighting);
}

/** Only a path that exists counts. It may start from any folder around the file that names it. */
export function testPathFinder(
  files: ReadonlyMap<string, unknown>,
  isTestSide: (path: string) => boolean,
): TestPathFinder {
  let folders: Set<string> | undefined;
  return function* (from, written) {
    folders ??= yield* testFolders(files.keys(), isTestSide);
    // What is interpolated at the start is a base folder, and what comes later is a name in the folder.
    const fixed = written.replace(/^\$?#?\{[^}]*\}/, '').replace(/[$#]?[{%*].*/, '*');
    const tail = posix
      .normalize(fixed)
      .replace(/^(\.{0,2}\/)+/, '')
      .replace(/\/[^/]*\*$|\/$/, '');
    const steps = from.split('/');
    const paths = steps.map((_, depth) => [...steps.slice(0, depth), tail].join('/'));
    const isFile = paths.some((path) => files.has(path) && isTestSide(path));
    if (!written.includes('/')) return isFile ? 'maybe' : 'no';
    if (isFile) return 'yes';
    return paths.some((path) => folders?.has(path)) ? 'maybe' : 'no';
  };
}

function* testFolders(paths: Iterable<string>, isTestSide: (path: string) => boolean): Steps<Set<string>> {
  const folders = new Set<string>();
  for (const path of paths) {
    let folder = posix.dirname(path);
    if (!folders.has(folder) && TEST_PLACE.test(folder) && isTestSide(path)) {
      for (; TEST_PLACE.test(folder); folder = posix.dirname(folder)) folders.add(folder);
    }
    yield;
  }
  return folders;
}

/** Strings that follow one another, as the arguments of a `join`, make one path. */
function pathsIn(code: string, strings: Literal[]): { written: string; start: number }[] {
  const paths: { written: string; start: number }[] = [];
  const words = strings.filter(({ value }) => /^\S{1,200}$/.test(value));
  for (const [place, { value, start, end }] of words.entries()) {
    if (!TEST_PLACE.test(value)) continue;
    let [written, reached] = [value, end];
    paths.push({ written, start });
    for (const next of words.slice(place + 1, place + 6)) {
      if (!/^\s*(?:[,/+]|\)\s*\.(?:join|resolve)\()\s*$/.test(code.slice(reached, next.start))) break;
      [written, reached] = [`${written}/${next.value}`, next.end];
      paths.push({ written, start });
    }
    // The rest of the path may be in a variable.
    if (/^\s*\/|^\s*,\s*[\w$]/.test(code.slice(end, end + 20))) paths.push({ written: `${value}/`, start });
  }
  return paths;
}

/** A message or a docstring may speak of a runner. A string that code compares with is one word. */
function withoutProse(text: string, strings: Literal[]): string {
  let view = '';
  for (const { value, start, end } of strings) {
    if (/\s/.test(value)) view += text.slice(view.length, start) + blank(text.slice(start, end));
  }
  return view + text.slice(view.length);
}
