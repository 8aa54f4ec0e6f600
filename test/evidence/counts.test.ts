import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { TestCounter } from '../../src/evidence/counts/counter.ts';
import { RUNNER_LANGUAGES } from '../../src/evidence/counts/runners.ts';

const NODE = ['test/a.test.js > parent > child', 'test/a.test.js > sums > large #1', 'test/broken.test.js'];
const SCRIPTS = ['test/a.test.js > sums > deep > large', 'test/broken.test.js'];
const MOCHA = ['db > "before all" hook for "reads"', 'sums > deep > large'];
const UNITTEST = ['test_a.Sums.test_large', 'test_a.Sums.test_rows'];
const GO = ['example.com/m/a > TestRows/two', 'example.com/m/broken'];
const PYTEST = [
  'b_test.py::test_reads',
  'b_test.py::test_text[a - b]',
  'test_a.py::Sums::test_large',
  'test_a.py::Sums::test_rows',
  'test_broken.py',
];
const PYTEST_XML = [
  'b_test > test_reads',
  'b_test > test_text[a - b]',
  'test_a.Sums > test_large',
  'test_a.Sums > test_rows',
  'test_broken.py',
];

/** What the real runners printed for a sample in `/project`, less their own stack frames. */
const RECORDED = [
  ['node20-tap', 'node:test', 5, 4, NODE],
  ['node20-spec', 'node:test', 5, 4, NODE],
  ['node24-spec', 'node:test', 5, 4, NODE],
  ['node-junit', 'JUnit XML', 5, 3, ['parent > child', 'sums > large #1', 'test/broken.test.js']],
  ['jest', 'Jest', 3, 2, SCRIPTS],
  ['jest-none', 'Jest', 0, 0, []],
  ['vitest', 'Vitest', 3, 2, SCRIPTS],
  ['vitest3', 'Vitest', 0, 1, ['test/broken.test.js']],
  ['vitest-none', 'Vitest', 0, 0, []],
  ['mocha', 'Mocha', 3, 2, MOCHA],
  ['mocha-broken', 'Mocha', 0, 1, ['broken.js']],
  ['mocha-none', 'Mocha', 0, 0, []],
  ['pytest', 'pytest', 5, 5, PYTEST],
  ['pytest-q', 'pytest', 5, 5, PYTEST],
  ['pytest-qq', 'pytest', 5, 5, PYTEST],
  ['pytest-xdist', 'pytest', 5, 5, PYTEST],
  ['pytest-broken', 'pytest', 0, 1, ['test_broken.py']],
  ['pytest-none', 'pytest', 0, 0, []],
  ['pytest-junit', 'JUnit XML', 7, 5, PYTEST_XML],
  ['unittest', 'unittest', 3, 3, [...UNITTEST, 'test_broken.py']],
  ['django', 'unittest', 3, 2, UNITTEST],
  ['go', 'Go', 4, 2, GO],
  ['go-json', 'Go', 3, 2, GO],
  ['go-none', 'Go', 0, 0, []],
  ['cargo', 'Cargo', 4, 2, ['src/lib.rs (sums) > tests::large', 'src/lib.rs - one']],
  ['cargo-broken', 'Cargo', 0, 1, ['sums']],
  ['nextest', 'Cargo', 3, 1, ['sums > tests::large']],
  ['bats', 'TAP', 2, 1, ['large']],
  ['tape', 'TAP', 2, 1, ['sums > large']],
  ['prove', 'TAP', 4, 2, ['t/a.t', 't/broken.t']],
  ['prove-verbose', 'TAP', 3, 2, ['t/a.t', 't/broken.t']],
];

function recorded(...names) {
  return names
    .map((name) => readFileSync(join(import.meta.dirname, 'outputs', `${name}.txt`), 'utf8'))
    .join('');
}

function count(output, { root = '/project', folder = '', chunkSize = 65_536 } = {}) {
  const counter = new TestCounter({ command: 'make check', root, folder });
  const bytes = Buffer.from(output);
  for (let at = 0; at < bytes.length; at += chunkSize) counter.write(bytes.subarray(at, at + chunkSize));
  return counter.finish();
}

describe.each(RECORDED)('%s', (name, runner, ran, failures, failed) => {
  const expected = { runners: [runner], ran, failures, failed };

  test('is counted', async () => {
    expect(await count(recorded(name))).toEqual(expected);
    expect(RUNNER_LANGUAGES).toHaveProperty([runner]);
  });

  test('counts the same in another folder, in colour, with CRLF, behind a prefix and in small chunks', async () => {
    const lines = recorded(name).replaceAll('/project', '/other/copy').split('\n');
    const output = lines.map((line) => `\x1b[34m[unit]\x1b[39m ${line}\x1b[0m\r\n`).join('');
    expect(await count(output, { root: '/other/copy', chunkSize: 7 })).toEqual(expected);
  });

  test('adds up when it runs twice', async () => {
    expect(await count(recorded(name, name))).toMatchObject({ ran: 2 * ran, failed });
  });
});

test('different runners in one check add up', async () => {
  const printed = RECORDED.filter(([, runner]) => runner !== 'JUnit XML');
  for (const rows of [printed, printed.toReversed()]) {
    const { ran } = await count(recorded(...rows.map(([name]) => name)));
    expect(ran).toBe(rows.reduce((sum, row) => sum + row[2], 0));
  }
});

test.each([
  ['pnpm', 'p/b > '],
  ['turbo', 'b > '],
  ['concurrently', ''],
])('the mixed lines of %s are told apart', async (name, label) => {
  const failed = MOCHA.map((test) => label + test);
  expect(await count(recorded(name))).toEqual({
    runners: ['Mocha', 'node:test'],
    ran: 4,
    failures: 2,
    failed,
  });
});

test('a file is named by its path from the root', async () => {
  expect((await count(recorded('jest'), { folder: 'web' })).failed).toContain('web/test/broken.test.js');
});

test('XML that repeats a runner’s output is not added to it', async () => {
  expect(await count(recorded('pytest', 'pytest-junit'))).toMatchObject({ runners: ['pytest'], ran: 5 });
});

test('a run that two of node:test’s reporters show counts once', async () => {
  expect(await count(recorded('node-both'))).toEqual(await count(recorded('node20-tap')));
});

test('a session of pytest’s that a failed test printed does not count', async () => {
  const inner = `---- Captured stdout call ----\n${recorded('pytest-broken')}`;
  const output = recorded('pytest').replace(/^=+ short test summary/m, (heading) => inner + heading);
  expect(await count(output)).toMatchObject({ ran: 5, failures: 5 });
});

test('Go that is not verbose is not counted, but its failures stand beside another runner’s count', async () => {
  expect(await count(recorded('go-plain'))).toBeUndefined();
  expect(await count(recorded('go-plain', 'bats'))).toEqual({
    runners: ['TAP'],
    ran: 2,
    failures: 3,
    failed: [...GO, 'large'],
  });
});

test.each([
  '',
  '3 passed\n3 passed, 1 failed\n3 passed in 0.12s',
  'ok\nok 1 - connected\nnot ok 2 - cache\nOK',
  'Tests: 3 passed, 3 total\n  3 passing',
  '# tests 3\n# pass 3\n# fail 0',
  'Ran 3 tests in 0.001s\nPASS\nok  example.com/m 0.1s',
  'test result: ok. 3 passed; 0 failed; 0 ignored;',
  'error: could not compile `sums` (lib) due to 1 previous error',
  '<testsuite name="cut short"><testcase name="a"/>',
  '3 examples, 0 failures',
])('%j is no report', async (output) => {
  expect(await count(output)).toBeUndefined();
});

test('a flood of failures is counted whole, and named in part', async () => {
  const points = Array.from({ length: 5000 }, (_, n) => `not ok ${n + 1} - ${n} ${'x'.repeat(400)}\n`);
  const { ran, failures, failed } = await count(`1..5000\n${points.join('')}`);
  expect([ran, failures, failed.length, failed[0].length]).toEqual([5000, 5000, 200, 300]);
});

test('a report is found after a giant line and a flood of prefixes', async () => {
  const prefixed = Array.from({ length: 2000 }, (_, n) => `[${n}] text\n`).join('');
  expect(await count(`${' '.repeat(5e6)}\n${prefixed}${recorded('jest')}`)).toMatchObject({ ran: 3 });
});

test('XML on one long line is read to its end', async () => {
  const output = `<testsuite>${'<testcase name="a"/>'.repeat(5000)}</testsuite>`;
  expect(await count(output)).toMatchObject({ ran: 5000 });
});
