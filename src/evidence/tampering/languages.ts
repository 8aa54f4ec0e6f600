import { SYNTAX, type Syntax } from './source.ts';

/** How tests look in one language. The patterns run on code whose comments and strings are blanked. */
export type Language = {
  extension: RegExp;
  syntax: Syntax;
  /** The files in which a runner looks for tests. */
  collected: RegExp;
  /** Without the group `name`, the test's title is the string that follows. */
  declaration: RegExp;
  body: 'call' | 'braces' | 'indented';
  assertion: RegExp;
  /** Marks that leave a test out, expect it to fail, leave out all others, or end the run as a success. */
  skip: RegExp;
};

const javascript: Language = {
  extension: /\.[cm]?[jt]sx?$/,
  syntax: SYNTAX.javascript,
  collected: /(^|\/)(tests?|specs?|__tests__|e2e)[/.]|[._-](test|spec|cy)\.\w+$|(^|\/)test-[^/]+$/,
  declaration:
    /(?<![\w$.])(?:[xf]?it|x?test|specify|Deno\.test|t\.test)(?:\s*\.(?:skip|only|todo|fails|failing|fixme|concurrent|sequential|serial|each|for|skipIf|runIf|if))*(?=\s*[(<]|(?<=each)\s)/g,
  body: 'call',
  assertion:
    /(?<![\w$.])(?:expect(?:TypeOf|\s*\.(?:soft|poll))?|assert\w*(?:\s*\.\w+)*|(?:strict|deep|deepStrict)Equal|t\.(?:assert\.\w+|is|not|ok|true|false|truthy|falsy|like|same|match|regex|snapshot|throws\w*|\w*[eE]qual))\s*[(<]|\.should\b/g,
  skip: anyOf(
    /(?<![\w$.])(?:it|test|describe|suite|context|specify|this|t|ctx|Deno\.test)(?:\s*\.\w+)*?\s*\.(?:skip|only|skipIf|runIf|fails|failing|fixme|todo(?=\s*\(\s*,))\b(?=\s*[.(])/,
    /(?<![\w$.])(?:x(?:it|test|describe|context)|f(?:it|describe))(?=\s*\(\s*,|\.each)/,
    /\b(?:skip|only|todo)(?<=\b(?:it|test|describe|suite)\(\s*,\s*\{[^{}]*)\s*:(?!\s*false\b)/,
    /\bprocess\.exit\(0?\)/,
  ),
};

const python: Language = {
  extension: /\.py$/,
  syntax: SYNTAX.python,
  collected: /(^|\/)(test[^/]*|[^/]+_test)\.py$/,
  declaration: /\bdef\s+(?<name>test\w*)/g,
  body: 'indented',
  assertion: /\bassert\w*|\bpytest\.(?:raises|warns|fail)\b|\bself\.fail\b/g,
  skip: anyOf(
    /@(?:unittest\.)?(?:skip(?:If|Unless)?|expectedFailure)\b/,
    /@?(?:\bpytest\.)?\bmark\.(?:skip|skipif|xfail)\b/,
    /\bpytest\.(?:skip|xfail|importorskip)\b|\bskipTest\b|\bSkipTest\b|\b__test__\s*=\s*False/,
    /\b(?:sys\.|os\._)exit\(0?\)/,
  ),
};

const go: Language = {
  extension: /\.go$/,
  syntax: SYNTAX.go,
  collected: /(^|\/)[^_./][^/]*_test\.go$/,
  declaration: /\bfunc\s+(?:\([^)]*\)\s*)?(?<name>(?:Test|Fuzz|Example)\w*)/g,
  body: 'braces',
  assertion: /\b(?:t|tb)\.(?:Error|Fatal|Fail)\w*\(|\b(?:assert|require)\.\w+\(|\bExpect\(/g,
  skip: /\b(?:t|tb|f|T\(\))\.Skip(?:f|Now)?\b|^\/\/go:build\b.*|\bos\.Exit\(0\)/gm,
};

const rust: Language = {
  extension: /\.rs$/,
  syntax: SYNTAX.rust,
  collected: /\.rs$/,
  declaration: /#\[(?:\w+::)*(?:test|rstest|test_case)\b[^{;]*?\bfn\s+(?<name>\w+)/g,
  body: 'braces',
  assertion: /\b(?:prop_)?assert\w*!/g,
  skip: /#\[(?:ignore|should_panic|cfg_attr\([^\]]*\bignore)\b|#!?\[cfg\((?:any\(\s*\)|false|FALSE)\)/g,
};

const java: Language = {
  extension: /\.(java|kt)$/,
  syntax: SYNTAX.java,
  collected: /(^|\/)src\/\w*[tT]est\/|(Tests?|IT)\.\w+$/,
  declaration:
    /(?:@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest)\b[^;]*?\b(?:void|fun)|\bpublic\s+void(?=\s+test))\s+(?<name>\w+)/g,
  body: 'braces',
  assertion: /\b(?:assert\w*|verify\w*|fail|andExpect)\s*\(|\bassert\s/g,
  skip: /@(?:[\w.]+\.)?(?:Disabled\w*|Enabled(?:If|On|For)\w*|Ignore)\b|\bassume(?:True|False|That)\b|enabled(?<=@Test\([^)]*)\s*=\s*false/g,
};

const ruby: Language = {
  extension: /\.rb$/,
  syntax: SYNTAX.ruby,
  collected: /(^|\/)(test_[^/]+|[^/]+_(test|spec))\.rb$/,
  declaration: /\bdef\s+(?<name>test_\w+)|(?<=^[ \t]*)(?:[xf]?it|x?specify|x?scenario|test)\b(?![.:]|\s*=)/gm,
  body: 'indented',
  assertion: /\b(?:assert|refute|must_|wont_)\w*|\b(?:expect|is_expected|should|should_not)\b/g,
  skip: anyOf(
    /(?<=^[ \t]*)(?:skip|pending|omit|x(?:it|specify|scenario|describe|context)|f(?:it|describe|context))\b(?![.:]|\s*=)/,
    /(?<=^[ \t]*(?:it|specify|scenario|context|(?:RSpec\.)?describe)\b.*,\s*)(?::(?:skip|focus|pending)\b|(?:skip|focus|pending):)/,
  ),
};

const LANGUAGES = [javascript, python, go, rust, java, ruby];

const TEST_SUPPORT = /(^|\/)(tests?|specs?|__tests__|e2e)\/|(^|\/)conftest\.py$/;
const TEST_NAME =
  /[._-](test|spec|cy)\.\w+$|(^|\/)test_[^/]+\.(py|rb|sh|c|cc|cpp)$|Tests?\.(java|kt|scala|cs|php|swift)$|\.(bats|feature)$/;
const SAMPLE_OR_FOREIGN = /(^|\/)(node_modules|vendor|testdata|fixtures|__fixtures__)\//;

/** The language of a file that may hold tests or their helpers. */
export function testLanguageOf(path: string): Language | undefined {
  if (isSampleOrForeign(path)) return undefined;
  const language = LANGUAGES.find(({ extension }) => extension.test(path));
  return language?.collected.test(path) || isTestSupport(path) ? language : undefined;
}

export function isTestSupport(path: string): boolean {
  return TEST_SUPPORT.test(path);
}

/** Whether the name alone says that the file is a test, in whatever language. */
export function hasTestName(path: string): boolean {
  return (
    TEST_NAME.test(path) && !isSampleOrForeign(path) && !/\.(json|ya?ml|toml|md|txt|xml|env)$/.test(path)
  );
}

export function isSampleOrForeign(path: string): boolean {
  return SAMPLE_OR_FOREIGN.test(path);
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'gm');
}
