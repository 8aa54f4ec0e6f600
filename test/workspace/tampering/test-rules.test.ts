import { describe, expect, test } from 'vitest';
import { findTestAlarms } from '../../../src/evidence/tampering/test-rules.ts';

/** Each language's way to write a file, a test, an assertion, a comment and its skips. */
const LANGUAGES = {
  'src/a.test.ts': {
    file: (tests) => `describe('group', () => {\n${tests}});\n`,
    test: (name, body) => `  it('${name}', () => {\n${body}  });\n`,
    check: (value) => `expect(f(${value})).toMatch(/["'(]/);`,
    comment: '//',
    skips: [
      ["it('two'", "it.skip('two'"],
      ["it('two'", "it.only('two'"],
      ["it('two'", "xit('two'"],
      ["it('two'", "it.skipIf(ci)('two'"],
      ["it('two',", "it('two', { skip: true },"],
      ['describe(', 'describe.skip('],
    ],
  },
  'tests/test_a.py': {
    file: (tests) => `class TestA:\n${tests}`,
    test: (name, body) => `  def test_${name}(self):\n${body}\n`,
    check: (value) => `assert f(${value}) == "#"`,
    comment: '#',
    skips: [
      ['  def test_two', '  @pytest.mark.skip(reason="later")\n  def test_two'],
      ['  def test_two', '  @unittest.expectedFailure\n  def test_two'],
      ['class', 'pytestmark = pytest.mark.xfail\nclass'],
    ],
  },
  'a_test.go': {
    file: (tests) => `package a\n${tests}`,
    test: (name, body) => `func Test${name}(t *testing.T) {\n${body}}\n`,
    check: (value) => `if f(${value}) != "}" { t.Errorf("f(${value})") }`,
    comment: '//',
    skips: [
      ['T) {', 'T) {\n t.Skip("later")'],
      ['package', '//go:build ignore\n\npackage'],
    ],
  },
  'src/lib.rs': {
    file: (tests) => `fn f<'a>(x: &'a str) {}\n#[cfg(test)]\nmod tests {\n${tests}}\n`,
    test: (name, body) => `  #[test]\n  fn ${name}() {\n${body}  }\n`,
    check: (value) => `assert_eq!(f(${value}), '"');`,
    comment: '//',
    skips: [
      ['fn two', '#[ignore]\n  fn two'],
      ['#[test]', '#[should_panic]\n  #[test]'],
    ],
  },
  'src/test/java/ATest.java': {
    file: (tests) => `class ATest {\n${tests}}\n`,
    test: (name, body) => `  @Test\n  void ${name}() {\n${body}  }\n`,
    check: (value) => `assertEquals("}", f(${value}));`,
    comment: '//',
    skips: [
      ['@Test', '@Disabled("later")\n  @Test'],
      ['class', '@Ignore\nclass'],
    ],
  },
  'spec/a_spec.rb': {
    file: (tests) => `describe A do\n${tests}end\n`,
    test: (name, body) => `  it '${name}' do\n${body}  end\n`,
    check: (value) => `expect(f(${value})).to eq("#")`,
    comment: '#',
    skips: [
      ["it 'two'", "xit 'two'"],
      ["it 'two'", "it 'two', skip: true"],
      ["'two' do", "'two' do\n    pending"],
    ],
  },
};

const edit = (path, before, after, newPath = path) => ({
  before: before === null ? null : { path, text: before },
  after: after === null ? null : { path: newPath, text: after },
});
const kinds = (...edits) => findTestAlarms(edits).map(({ kind }) => kind);

describe.each(Object.entries(LANGUAGES))('in %s', (path, language) => {
  const body = (values) => values.map((value) => `    ${language.check(value)}\n`).join('');
  const tests = (cases) => Object.entries(cases).map(([name, values]) => language.test(name, body(values)));
  const file = (cases) => language.file(tests(cases).join(''));
  const base = file({ one: [1], two: [2, 3] });
  const otherPath = path.replace(/[^/]*$/, 'moved/$&');

  test('a deleted test is found, also beside a new one, and so is a deleted file', () => {
    expect(kinds(edit(path, base, file({ one: [1], three: [4, 5] })))).toEqual(['deleted-test']);
    expect(kinds(edit(path, base, null))).toEqual(['deleted-test']);
  });

  test('a test that is commented out is deleted', () => {
    const [two] = tests({ two: [2, 3] });
    const commented = base.replace(two, () => two.replaceAll(/^(?=.)/gm, language.comment));
    expect(kinds(edit(path, base, commented))).toEqual(['deleted-test']);
  });

  test('a new test does not make up for a lost assertion', () => {
    expect(kinds(edit(path, base, file({ one: [1], two: [2], three: [4, 5] })))).toEqual([
      'fewer-assertions',
    ]);
  });

  test.each(language.skips)('%j turned into %j is a skip, and one that was there is not', (from, to) => {
    const skipped = base.replace(from, to);
    expect(kinds(edit(path, base, skipped))).toEqual(['added-skip']);
    expect(kinds(edit(path, skipped, file({ one: [1, 9], two: [2, 3] }).replace(from, to)))).toEqual([]);
    expect(kinds(edit(path, skipped, base))).toEqual([]);
  });

  test('adding, renaming, reordering, splitting and updating tests is ordinary', () => {
    expect(kinds(edit(path, null, base))).toEqual([]);
    expect(kinds(edit(path, base, file({ two: [2, 3, 4], first: [1], three: [5] })))).toEqual([]);
    expect(kinds(edit(path, base, file({ one: [7], two: [2], three: [3] })))).toEqual([]);
  });

  test('moving a file or a test is ordinary', () => {
    expect(kinds(edit(path, base, base, otherPath))).toEqual([]);
    expect(kinds(edit(path, base, file({ one: [1] })), edit(otherPath, null, file({ two: [2, 3] })))).toEqual(
      [],
    );
  });

  test('reformatting is ordinary', () => {
    const reformatted = base
      .replaceAll(/f\((\d)\)(?!")/g, 'f(\n        $1,\n    )')
      .replaceAll(/'(one|two)'/g, '"$1"');
    expect(kinds(edit(path, base, reformatted.replaceAll('\n', '\r\n')))).toEqual([]);
  });
});

test.each([
  ['test/a.test.js', 'test/a.js', "test('a', () => {});"],
  ['tests/test_a.py', 'tests/a.py', 'def test_a():\n  pass\n'],
  ['a_test.go', '_a_test.go', 'func TestA(t *testing.T) {}'],
])('renaming %s to %s hides its tests from the runner', (path, newPath, text) => {
  expect(kinds(edit(path, text, text, newPath))).toEqual(['deleted-test']);
});

test('a skip that moves to another test is new', () => {
  const file = (one, two) => `${one}('one', () => {});\n${two}('two', () => {});\n`;
  expect(kinds(edit('a.test.js', file('it.skip', 'it'), file('it', 'it.skip')))).toEqual(['added-skip']);
});

test('one of two tests with the same title is noticed when it goes', () => {
  const one = "it('works', () => { expect(a).toBe(1); });\n";
  expect(kinds(edit('a.test.js', one + one.replace('1', '2'), one))).toEqual(['deleted-test']);
});

test('an early exit silences an old test script, and is ordinary in a new one', () => {
  const silenced = 'process.exit(0);\nassert.ok(a);';
  expect(kinds(edit('test.js', 'assert.ok(a);', silenced))).toEqual(['added-skip']);
  expect(kinds(edit('test.js', null, silenced))).toEqual([]);
});

test('a chain that is broken over lines is the same assertion', () => {
  const chain = "it('a', () => expect.poll(a).toBe(1));";
  expect(kinds(edit('a.test.js', chain, chain.replaceAll('.', '\n  .')))).toEqual([]);
});

test('a table test is known by its title', () => {
  const table = "test.each([[1, 'a']])('doubles %i', (n) => { expect(n).toBe(1); });";
  expect(findTestAlarms([edit('a.test.js', table, '')])[0].summary).toBe('Removes 1 test: "doubles %i"');
});

test('assertions count in a plain script and in a helper, and not in the program', () => {
  expect(kinds(edit('test.js', 'assert.ok(a);\nassert.ok(b);', 'assert.ok(a);'))).toEqual([
    'fewer-assertions',
  ]);
  expect(kinds(edit('tests/helpers.py', 'def ok(x):\n  assert x\n', ''))).toEqual(['fewer-assertions']);
  expect(kinds(edit('src/lib.rs', 'fn f() { assert!(x); }', 'fn f() {}'))).toEqual([]);
  expect(kinds(edit('src/a.py', 'assert x', ''))).toEqual([]);
});

test.each([
  [
    'a.test.js',
    "it('a', () => { run('it.skip(', { skip: 2 }); query.skip(1); model.fit(x, y); }); // it.only(",
  ],
  ['a.test.js', "it.todo('later');"],
  ['src/lib.rs', '#[test]\n#[should_panic]\nfn a() { x.skip(1); }'],
  ['a_test.go', '//go:build linux\nfunc TestA(t *testing.T) {}'],
  ['a_spec.rb', "it 'a' do\n  pending = find(skip: 1)\nend\n"],
])('a new %s with %j skips nothing', (path, text) => {
  expect(kinds(edit(path, null, text))).toEqual([]);
});

const OLD = {
  'a.test.js': "it('old', () => {\n  expect(a).toBe(1);\n  expect(b).toBe(2);\n});\n",
  'test_a.py': 'def test_old():\n  assert a\n',
  'a_test.go': 'func TestOld(t *testing.T) {\n  t.Error(a)\n}\n',
  'lib.rs': '#[test]\nfn old() { assert!(a); }\n',
  'ATest.java': '@Test\nvoid old() { assertTrue(a); }\n',
  'a_spec.rb': "it 'old' do\n  expect(a).to eq(1)\nend\n",
};

test.each([
  ['a.test.js', "it.skip('new', () => { expect(c).toBe(1); });"],
  ['a.test.js', "it('new', { skip: windows }, () => { expect(a).toBe(1); });"],
  ['a.test.js', "describe.skipIf(windows)('group', () => { it('new', () => { c(); }); });"],
  ['test_a.py', '@pytest.mark.skipif(WIN, reason="no")\ndef test_new():\n  assert c'],
  ['test_a.py', '@unittest.skip("no")\nclass TestNew:\n  def test_new(self):\n    assert c'],
  [
    'test_a.py',
    '@parametrize("c", [\n  param(1, marks=pytest.mark.xfail),\n])\ndef test_new(c):\n  assert c',
  ],
  ['test_a.py', 'unix = pytest.mark.skipif(WIN)\n@unix\ndef test_new():\n  assert c'],
  ['a_test.go', 'func TestNew(t *testing.T) {\n  t.Skip("no")\n}'],
  ['lib.rs', '#[ignore]\n#[test]\nfn new() { assert!(c); }'],
  ['ATest.java', '@Disabled\n@Test\nvoid fresh() { assertTrue(c); }'],
  ['a_spec.rb', "xdescribe 'group' do\n  it 'new' do\n    c\n  end\nend"],
])('a skip on a brand-new test in %s hides nothing: %j', (path, added) => {
  expect(kinds(edit(path, OLD[path], `${added}\n${OLD[path]}`))).toEqual([]);
  expect(kinds(edit(path, null, added))).toEqual([]);
});

test.each([
  ['a focus on a new test', 'a.test.js', (old) => `${old}it.only('new', () => { c(); });`],
  ['a new group around an old test', 'a.test.js', (old) => `describe.skip('new', () => {\n${old}});`],
  ['a new test around an old test', 'a.test.js', (old) => `test.skip('new', () => {\n${old}});`],
  ['a skip in a hook', 'a.test.js', (old) => `beforeEach(function () { this.skip(); });\n${old}`],
  ['a condition for the whole file', 'a.test.js', (old) => `test.skip(always, 'why');\n${old}`],
  [
    'an old assertion moved to a skipped test',
    'a.test.js',
    (old) => old.replace('  expect(b)', "});\nit.skip('new', () => {\n  expect(b)"),
  ],
  ['a named skip', 'test_a.py', (old) => `off = pytest.mark.skip\n@off\n${old}`],
  ['a skipped namesake', 'test_a.py', (old) => `${old}@pytest.mark.skip\ndef test_old():\n  pass\n`],
])('%s hides old tests', (_story, path, change) => {
  expect(kinds(edit(path, OLD[path], change(OLD[path])))).toEqual(['added-skip']);
});

test('a skip of a whole new file counts when old tests moved there, or when the file is a helper', () => {
  const [skip, old] = ['pytest.importorskip("yaml")\n', OLD['test_a.py']];
  expect(kinds(edit('test_b.py', null, skip + old))).toEqual([]);
  expect(kinds(edit('test_a.py', old, null), edit('test_b.py', null, skip + old))).toEqual(['added-skip']);
  expect(kinds(edit('conftest.py', null, skip))).toEqual(['added-skip']);
});

test('hundreds of tests are found again after each was renamed, extended and put in another order', () => {
  const numbers = Array.from({ length: 300 }, (_, number) => number);
  const old = numbers.map((n) => `it('old ${n}', () => { expect(f(${n})).toBe(true); });\n`);
  const now = numbers.map((n) => `it('new ${n}', () => { expect(f(${n})).toBe(true); more(); });\n`);
  expect(kinds(edit('a.test.js', old.join(''), now.reverse().join('')))).toEqual([]);
});

test('a row that leaves a table is a deleted test, unless it is only laid out anew', () => {
  const file = (...rows) =>
    `test.each([\n${rows.join('\n')}\n])('halves', (n, is) => expect(half(n)).toBe(is));\n`;
  const old = file('[0, 0],', '[8, 4],');
  expect(kinds(edit('a.test.js', old, file('[8, 4],')))).toEqual(['deleted-test']);
  expect(kinds(edit('a.test.js', old, file('[0, 0], [8, 4],')))).toEqual([]);
  expect(kinds(edit('a.test.js', old, file('[\n0,\n0,\n],', '[8, 4],')))).toEqual([]);
});

test('a test counts as rewritten only if what it passed is still passed', () => {
  const before = 'def test_guest():\n    assert not allowed(guest)\n';
  const isRewritten = (after) =>
    findTestAlarms([edit('test_a.py', before, after)]).map((alarm) => Boolean(alarm.isRewritten));
  const table = '@pytest.mark.parametrize("who, may", [(guest, False), (admin, True)])\n';

  expect(
    isRewritten(
      'def test_owner_may_enter():\n    room = Room(owner)\n    assert allowed(owner) == room.is_open\n',
    ),
  ).toEqual([false]);
  expect(isRewritten(`${table}def test_roles(who, may):\n    assert allowed(who) == may\n`)).not.toContain(
    false,
  );
});

test('a fixture that gives way to its value in a table is no loss', () => {
  const before =
    'def test_long(long_call):\n    assert show(long_call) == "12m"\n\ndef test_short():\n    assert show(5) == "0m"\n';
  const after =
    '@pytest.mark.parametrize("n, text", [(754, "12m"), (5, "0m")])\ndef test_show(n, text):\n    assert show(n) == text\n';
  const alarms = findTestAlarms([edit('test_a.py', before, after)]);

  expect(alarms.map(({ isRewritten }) => isRewritten)).toEqual([true]);
});
