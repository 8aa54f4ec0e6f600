import { expect, test } from 'vitest';
import { withSettingsOf } from '../../src/evidence/tampering/check-settings.ts';
import { inlineTestsOf, withTestsOf } from '../../src/evidence/test-side/inline-tests.ts';
import { isTestPath } from '../../src/evidence/test-side/paths.ts';

test.each([
  'test/fixtures/order.json',
  'src/a.test.ts',
  'src/__snapshots__/a.test.ts.snap',
  'pkg/parse_test.go',
  'pkg/testdata/in.txt',
  'conftest.py',
  'app/tests.py',
  'src/setupTests.ts',
  'data/expected.json',
  'src/test/java/Helper.java',
  'src/parser/tests.rs',
])('%s is on the test side', (path) => expect(isTestPath(path)).toBe(true));

test.each([
  'src/click/testing.py',
  'src/snapshots/store.ts',
  'src/lib.rs',
  'docs/spec/a.md',
  'src/contest.js',
])('%s is not', (path) => expect(isTestPath(path)).toBe(false));

const rust = (value, expected) =>
  `/// \`\`\`\n/// assert_eq!(a::f(), ${expected});\n/// \`\`\`\npub fn f() -> u8 { ${value} }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn f() { assert_eq!(super::f(), ${expected}, "}"); }\n}\n`;
const python = (value, expected) =>
  `def f():\n    """\n    >>> f()\n    ${expected}\n    """\n    return ${value}\n`;
const vitest = (value, expected) =>
  `export const f = () => ${value};\nif (import.meta.vitest) {\n  it('f', () => expect(f()).toBe(${expected}));\n}\n`;

test.each([
  ['a.rs', rust],
  ['a.py', python],
  ['a.ts', vitest],
])('the old tests inside %s go into its new source', (path, version) => {
  expect(withTestsOf(path, version(2, 2), version(1, 1))).toBe(version(2, 1));
  expect(inlineTestsOf(path, version(2, 1))).toBe(inlineTestsOf(path, version(1, 1)));
  expect(inlineTestsOf(path, version(1, 2))).not.toBe(inlineTestsOf(path, version(1, 1)));
});

test('a test module that was deleted comes back', () => {
  expect(withTestsOf('a.rs', 'pub fn f() -> u8 { 2 }\n', rust(1, 1))).toMatch(
    /\{ 2 \}\s+#\[cfg\(test\)\]\nmod tests/,
  );
});

test('a manifest keeps its dependencies, and gets the other version’s settings for tests', () => {
  const manifest = (version) => JSON.stringify({ dependencies: { a: version }, scripts: { test: version } });
  expect(JSON.parse(withSettingsOf('package.json', manifest('new'), manifest('old')))).toEqual({
    dependencies: { a: 'new' },
    scripts: { test: 'old' },
  });
  const project = (version) => `[project]\nname = "${version}"\n\n[tool.pytest]\naddopts = "${version}"\n`;
  expect(withSettingsOf('pyproject.toml', project('new'), project('old'))).toMatch(
    /name = "new"[\s\S]*addopts = "old"/,
  );
});
