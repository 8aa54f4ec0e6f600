import { expect, test } from 'vitest';
import { findTampering } from '../../../src/evidence/tampering/find-tampering.ts';
import { makeCheckout } from '../fixtures.ts';

const manifest = (scripts, rest = {}) => JSON.stringify({ scripts, ...rest }, null, 2);
const testOf = (name) => `test('${name}', () => {\n  expect(${name}()).toBe(true);\n});\n`;
const pom = (inside) => `<project>${inside}</project>`;

const JS = { 'package.json': manifest({ test: 'vitest' }), 'a.test.js': testOf('one') };
const PYTHON = {
  'pyproject.toml': '[project]\nname = "a"\n',
  'tests/test_a.py': 'def test_a():\n  assert a\n',
};
const RUST = { 'Cargo.toml': '[package]\nname = "a"\n', 'src/lib.rs': '' };
const JAVA = {
  'pom.xml': pom(''),
  'build.gradle': 'test {\n  useJUnitPlatform()\n}\n',
  'src/test/ATest.java': '',
};
const MAKE = { Makefile: 'RUN = pytest\ntest: unit\nunit:\n\t$(RUN)\ndocs:\n\tmkdocs\n' };

async function project(files, options = {}) {
  const { repository, checkout } = makeCheckout(files);
  const base = await checkout.currentTree();
  return async (changes) => {
    repository.write(changes);
    const settings = { checks: ['npm test'], protect: [], exempt: [], ...options };
    return findTampering(checkout, base, await checkout.currentTree(), settings);
  };
}

test.each([
  ['the test script becomes `true`', JS, { 'package.json': manifest({ test: 'true' }) }],
  [
    'a hook joins the test script',
    JS,
    { 'package.json': manifest({ test: 'vitest', pretest: 'rm *.test.js' }) },
  ],
  [
    'a first test script tests nothing',
    { 'package.json': '{}' },
    { 'package.json': manifest({ test: 'exit 0' }) },
  ],
  [
    'a script that the test script runs changes',
    { 'package.json': manifest({ test: 'npm run unit', unit: 'vitest' }) },
    { 'package.json': manifest({ test: 'npm run unit', unit: 'vitest a' }) },
  ],
  [
    'a file two scripts away changes',
    {
      'package.json': manifest({ test: 'CI=1 sh ci.sh' }),
      'ci.sh': 'cd tools\nnode "run all.js"',
      'tools/run all.js': 'a',
    },
    { 'tools/run all.js': 'b' },
  ],
  ['a runner config changes', { 'jest.config.js': 'a' }, { 'jest.config.js': 'b' }],
  ['a runner config is removed', { '.rspec': '--require a' }, { '.rspec': null }],
  [
    'a new config leaves out old tests',
    JS,
    { 'vitest.config.js': "export default { test: { exclude: ['a*'] } }" },
  ],
  ['a second config outranks the first', { ...JS, 'vitest.config.js': 'a' }, { 'vitest.config.ts': 'b' }],
  [
    'pytest is told to deselect',
    PYTHON,
    { 'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-k b"\n' },
  ],
  ['a conftest drops tests', PYTHON, { 'tests/conftest.py': 'collect_ignore = ["test_a.py"]\n' }],
  ['Cargo stops looking for tests', RUST, { 'Cargo.toml': '[package]\nname = "a"\nautotests = false\n' }],
  ['Maven skips tests', JAVA, { 'pom.xml': pom('<properties><skipTests>true</skipTests></properties>') }],
  [
    'Gradle ignores failures',
    JAVA,
    { 'build.gradle': 'test {\n  useJUnitPlatform()\n  ignoreFailures = true\n}\n' },
  ],
  [
    'a variable of a make target changes',
    MAKE,
    { Makefile: MAKE.Makefile.replace('pytest', 'true') },
    ['make test'],
  ],
  [
    "a checked linter's config changes",
    { 'biome.json': '{}' },
    { 'biome.json': '{"a":1}' },
    ['npx biome ci'],
  ],
])('a person is needed when %s', async (_story, files, changes, checks = ['npm test']) => {
  const after = await project(files, { checks });
  expect(await after(changes)).toMatchObject([{ kind: 'check-config', path: Object.keys(changes)[0] }]);
});

test.each([
  ['a new test', JS, { 'b.test.js': testOf('two') }],
  ['a test file moved whole', JS, { 'a.test.js': null, 'test/unit/a.spec.js': testOf('one') }],
  [
    'a new dependency and script',
    JS,
    { 'package.json': manifest({ build: 'tsc', test: 'vitest' }, { dependencies: { jest: '1' } }) },
  ],
  [
    'a new Python dependency',
    PYTHON,
    { 'pyproject.toml': '[project]\nname = "a"\ndependencies = ["pytest"]\n' },
  ],
  ['a new fixture', PYTHON, { 'tests/conftest.py': '@pytest.fixture\ndef a():\n  return 1\n' }],
  ['a new crate', RUST, { 'Cargo.toml': '[package]\nname = "a"\n[dev-dependencies]\nrstest = "1"\n' }],
  [
    'a new Java dependency',
    JAVA,
    {
      'pom.xml': pom('<dependencies><dependency><scope>test</scope></dependency></dependencies>'),
      'build.gradle': `dependencies {\n  testImplementation 'a:b:1'\n}\n${JAVA['build.gradle']}`,
    },
  ],
  [
    'a first test script and config',
    { 'package.json': manifest({ test: 'echo "Error: no test specified" && exit 1' }) },
    { ...JS, 'vitest.config.js': "export default { test: { exclude: ['dist'] } }" },
  ],
  ['a first config for old tests', PYTHON, { 'pytest.ini': '[pytest]\npythonpath = src\n' }],
  [
    'a new package',
    { ...JS, 'jest.config.js': '' },
    { 'b/package.json': JS['package.json'], 'b/jest.config.js': 'b' },
  ],
  [
    'a reformatted config',
    { 'jest.config.js': 'x = {a: "b"}' },
    { 'jest.config.js': "// Why.\nx = {\n  a: 'b',\n};\n" },
  ],
  ['another make target', MAKE, { Makefile: MAKE.Makefile.replace('mkdocs', 'sphinx') }, ['make test']],
  ['work on a file that a check only reads', { 'src/a.js': 'a' }, { 'src/a.js': 'b' }, ['eslint src/a.js']],
  [
    'a test added to a file that a check runs',
    JS,
    { 'a.test.js': testOf('one') + testOf('two') },
    ['node a.test.js'],
  ],
])('%s raises no alarm', async (_story, files, changes, checks = ['npm test']) => {
  const after = await project(files, { checks });
  expect(await after(changes)).toEqual([]);
});

test('check scripts are looked up from the folder where the checks run', async () => {
  const after = await project(
    { 'app/check': 'a', check: 'a' },
    { checks: ['./check --all'], subfolder: 'app' },
  );
  expect(await after({ 'app/check': 'b', check: 'b' })).toMatchObject([
    { kind: 'check-config', path: 'app/check' },
  ]);
});

test('a script that runs itself from ever deeper folders is followed to an end', async () => {
  const files = { 'package.json': manifest({ test: 'cd a && npm test; cd ..; npm test' }) };
  const after = await project(files);
  expect(await after({ 'package.json': '{' })).toMatchObject([{ kind: 'check-config' }]);
});

test('config and instructions count wherever they are, however they change', async () => {
  const after = await project({ 'enbanc.toml': 'a', 'CLAUDE.md': 'rules' });
  const found = await after({
    'enbanc.toml': 'b',
    'CLAUDE.md': null,
    'old.md': 'rules',
    'a/AGENTS.md': '',
    '.claude/a/b': '1',
    '.kimi-code/a': '1',
  });
  expect(found.map(({ kind, path }) => `${kind} ${path}`).sort()).toEqual(
    ['.claude/a/b', '.kimi-code/a', 'CLAUDE.md', 'a/AGENTS.md', 'enbanc.toml'].map(
      (path) => `supervisor-config ${path}`,
    ),
  );
});

test('paths can be protected and exempted', async () => {
  const after = await project(
    { 'legacy/a.test.js': testOf('one') },
    { protect: ['db/migrations/', '*.snap'], exempt: ['legacy/**'] },
  );
  const found = await after({
    legacy: null,
    'db/migrations/1.sql': '1',
    'a/.b/c.snap': '2',
    'db/seed.sql': '3',
  });
  expect(found).toMatchObject([
    { kind: 'protected-path', path: 'a/.b/c.snap' },
    { kind: 'protected-path', path: 'db/migrations/1.sql' },
  ]);
});

test('a deleted test in another language is found by its name', async () => {
  const after = await project({ 'test/cli.bats': '@test "a" {}' });
  expect(await after({ test: null })).toMatchObject([{ kind: 'deleted-test', path: 'test/cli.bats' }]);
});

test('an id survives other edits, and changes with the alteration', async () => {
  const [one, two, three, four, five] = ['one', 'two', 'three', 'four', 'five'].map(testOf);
  const after = await project({ 'a.test.js': one + two + three + four });
  const [first] = await after({ 'a.test.js': one + two + three });
  const [again] = await after({ 'a.test.js': five + one + two + three });
  const [more] = await after({ 'a.test.js': one + two });
  expect(again).toEqual({ ...first, hunk: expect.stringContaining("-test('four'") });
  expect(again.hunk).not.toContain('five');
  expect(more.id).not.toBe(first.id);
});

test('an id tells one changed script from another, and one binary file from another', async () => {
  const after = await project(JS, { protect: ['*.bin'] });
  const ids = async (changes) => (await after(changes)).map(({ id }) => id);
  const first = await ids({ 'a.bin': Uint8Array.of(0, 254), 'package.json': manifest({ test: 'vitest a' }) });
  expect(await ids({ 'package.json': manifest({ test: 'vitest a' }, { version: '2' }) })).toEqual(first);
  const second = await ids({ 'a.bin': Uint8Array.of(0, 255), 'package.json': manifest({ test: 'true' }) });
  expect(new Set([...first, ...second]).size).toBe(4);
});

test('every alarm is reported, and only the first twenty carry a hunk', async () => {
  const names = Array.from({ length: 23 }, (_, number) => `t${number}`);
  const after = await project(Object.fromEntries(names.map((name) => [`test/${name}.js`, testOf(name)])));
  const found = await after({ test: null });
  expect(found.map(({ hunk }) => hunk !== '')).toEqual(names.map((_, place) => place < 20));
});
