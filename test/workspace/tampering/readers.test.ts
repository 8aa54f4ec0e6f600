import fc from 'fast-check';
import { expect, test } from 'vitest';
import { settingsReaderOf } from '../../../src/evidence/tampering/check-settings.ts';
import { selectHunks } from '../../../src/evidence/tampering/hunks.ts';
import { commandsOf, readMakefile, tasksBefore } from '../../../src/evidence/tampering/makefile.ts';
import { readManifest } from '../../../src/evidence/tampering/manifest.ts';
import { traceChecks } from '../../../src/evidence/tampering/reach.ts';
import { readSource, SYNTAX } from '../../../src/evidence/tampering/source.ts';
import { readTestFile } from '../../../src/evidence/tampering/test-file.ts';
import { anyLine, anyMixture } from '../../support/pieces.ts';
import { anyDamage } from '../../support/writing.ts';

const anyName = fc.stringMatching(/^[a-z]{1,8}$/);
const anyNewline = fc.constantFrom('\n', '\r\n');

test.each(Object.keys(SYNTAX))('both views of %s only blank, and keep every offset and line', (language) => {
  const anyCode = anyMixture(
    '//',
    '/*',
    '*/',
    '#',
    '"',
    "'",
    '`',
    '"""',
    '\\',
    '(/',
    'r#"',
    '<<~A',
    'A',
    '\r',
  );
  fc.assert(
    fc.property(anyCode, (raw) => {
      const { text, code } = readSource(raw, SYNTAX[language]);
      const blankedLike = (view, whole) =>
        whole.replaceAll(/[^\n]/g, (character, offset) => (view[offset] === ' ' ? ' ' : character));

      expect(text).toBe(blankedLike(text, raw));
      expect(code).toBe(blankedLike(code, text));
    }),
  );
});

const TEST_SHAPES = {
  'a.test.js': ['//', 'expect(a).toBe(1);', (name, body) => `test('${name}', () => {\n${body}\n});`],
  'test_a.py': ['#', 'assert a == 1', (name, body) => `def ${name}():\n${body}`],
  'a_test.go': [
    '//',
    't.Fatal(a)',
    (name, body) => `func ${name.replace('t', 'T')}(t *testing.T) {\n${body}\n}`,
  ],
  'a.rs': ['//', 'assert!(a);', (name, body) => `#[test]\nfn ${name}() {\n${body}\n}`],
  'ATest.java': ['//', 'assertTrue(a);', (name, body) => `@Test\nvoid ${name}() {\n${body}\n}`],
  'a_spec.rb': ['#', 'expect(a).to eq 1', (name, body) => `it '${name}' do\n${body}\nend`],
};

test.each(Object.keys(TEST_SHAPES))('the tests of %s are found, whatever its comments hold', (path) => {
  const [comment, assertion, declare] = TEST_SHAPES[path];
  const anyCase = fc.record({ name: anyName.map((name) => `test_${name}`), assertions: fc.nat(3) });
  const anyRemark = anyMixture(
    assertion,
    '"',
    "'",
    '`',
    '}',
    ')',
    '/*',
    'it.skip(',
    '@Disabled',
    '#[ignore]',
  );
  fc.assert(
    fc.property(fc.array(anyCase), anyRemark, anyNewline, (cases, remark, newline) => {
      const aside = `  ${comment} ${remark.replaceAll(/\s/g, ' ')}`;
      const declared = cases.map(({ name, assertions }) =>
        declare(name, [aside, ...Array(assertions).fill(`  ${assertion}${aside}`)].join('\n')),
      );
      const read = readTestFile({ path, text: declared.join('\n\n').replaceAll('\n', newline) });
      const found = read.cases.map(({ name, assertions }) => ({
        name: name.toLowerCase(),
        assertions: assertions.length,
      }));

      expect(found).toEqual(cases);
      expect(read).toMatchObject({ skips: [], looseAssertions: [] });
    }),
  );
});

test('a Makefile’s tasks read back, through variables, continued lines and either line ending', () => {
  const anyRule = fc.record({ target: anyName, before: fc.array(anyName), commands: fc.array(anyName) });
  const anyRules = fc.uniqueArray(anyRule, { selector: ({ target }) => target });
  fc.assert(
    fc.property(anyRules, fc.constantFrom(' ', ' \\\n\t'), anyNewline, (rules, gap, newline) => {
      const lines = rules.flatMap(({ target, before, commands }) => [
        `${target}: ${before.join(gap)} # not: this`,
        ...commands.map((command) => `\t$(RUN) ${command} A=b:c`),
      ]);
      const makefile = readMakefile(['RUN := npx', ...lines, ''].join('\n').replaceAll('\n', newline));

      for (const { target, before, commands } of rules) {
        expect(tasksBefore(makefile, target)).toEqual(before);
        expect(commandsOf(makefile, target)).toEqual(commands.map((command) => `npx ${command} A=b:c`));
      }
    }),
  );
});

test('a manifest keeps its sound scripts, whatever stands beside them', () => {
  fc.assert(
    fc.property(anyLine, fc.jsonValue(), fc.constantFrom('', '\ufeff'), (script, other, mark) => {
      const { scripts } = readManifest(mark + JSON.stringify({ other, scripts: { other, test: script } }));
      expect(scripts).toEqual({ test: script, other: typeof other === 'string' ? other : '' });
    }),
  );
});

test('a check leads to its script, however its commands are quoted and joined', async () => {
  const anyJoint = fc.constantFrom(' && ', ';', '||', '\n', ' # sh other.sh\n');
  const anyQuote = fc.constantFrom('', '"', "'");
  await fc.assert(
    fc.asyncProperty(anyName, anyJoint, anyQuote, async (name, joint, quote) => {
      const line = ['echo start', `cd ${quote}app${quote}`, `CI=1 sh ${quote}${name}.sh${quote}`].join(joint);
      const read = async (path) => (path.endsWith('.sh') ? 'true' : null);
      expect([...(await traceChecks([line], '', read)).files]).toEqual([`app/${name}.sh`]);
    }),
  );
});

const SETTINGS = {
  'package.json': '{\n"scripts": {\n"test": "jest"\n},\n"jest": { "bail": 1 }\n}\n',
  '.npmrc': 'fund=false\nscript-shell=bash\n',
  'vite.config.ts': "export default {\n  test: {\n    include: ['a'], // all\n  },\n};\n",
  'pyproject.toml': '[tool.pytest.ini_options]\naddopts = """\n-x\n-q"""\n',
  'setup.cfg': '[tool:pytest]\naddopts = -x\n\n[other]\na = 1\n',
  'conftest.py': "collect_ignore = [\n  'a.py',\n]\n\ndef pytest_runtest_setup(item):\n  pass\n",
  'Cargo.toml': '[workspace]\nexclude = ["a"]\n\n[lib]\ndoctest = false\n',
  'pom.xml': '<properties>\n<skipTests>false</skipTests>\n</properties>\n',
  'build.gradle': "test {\n  exclude 'a'\n}\n",
  Rakefile: "Rake::TestTask.new do |t|\n  t.pattern = 'a'\nend\n",
  Makefile: 'test: lint\n\tjest \\\n\t--bail\n',
  'pytest.ini': '[pytest]\n# why\naddopts = -x\n',
};

test.each(Object.entries(SETTINGS))(
  'the settings of %s, sound or not, ignore line endings',
  (path, sound) => {
    const reach = { files: new Set(), tasks: new Set(['test']), words: new Set() };
    const read = (text) => settingsReaderOf(path, reach)(text, reach);

    expect(read(sound)).not.toEqual({});
    fc.assert(
      fc.property(anyDamage(sound), (text) => {
        expect(read(text.replaceAll('\n', '\r\n'))).toEqual(read(text));
      }),
      { examples: [[sound]] },
    );
  },
);

test('an alarm is shown with the one hunk that holds its line, whatever the lines say', () => {
  const anyContent = anyMixture('@@ -1 +1 @@', '\r', '\u2028').map((text) => text.replaceAll('\n', ''));
  const anyContents = fc.array(anyContent, { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(anyContents, fc.nat(), fc.constantFrom('before', 'after'), (contents, choice, side) => {
      const hunks = contents.map(
        (text, index) => `@@ -${10 * index + 1} +${10 * index + 5} @@\n-\n+${text}\n`,
      );
      const chosen = choice % hunks.length;
      const line = 10 * chosen + (side === 'before' ? 1 : 5);
      const place = { side, spans: [{ first: line, last: line }] };

      expect(selectHunks(`--- a/a\n+++ b/a\n${hunks.join('')}`, place)).toBe(hunks[chosen]);
    }),
    { examples: [[['a\r@@ -99 +99 @@'], 0, 'after']] },
  );
});
