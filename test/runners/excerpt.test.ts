import { expect, test } from 'vitest';
import { excerpt } from '../../runners/output/excerpt.ts';

const passing = Array.from({ length: 400 }, (_, n) => `ok ${n} - FAIL is reported as an error`).join('\n');

test.each([
  'not ok 401 - adds',
  '  ● sum › adds',
  ' FAIL  test/sum.test.ts > adds',
  '✖ adds (1.2ms)',
  '  1) sum adds:',
  'tests/test_sum.py::test_adds FAILED',
  '_________ test_adds _________',
  '--- FAIL: TestAdds (0.00s)',
  "thread 'adds' panicked at src/lib.rs:9:5:",
  '[ERROR] SumTest.adds:12 <<< FAILURE!',
  '  Failed SumTests.Adds [3 ms]',
  "src/sum.ts(3,1): error TS2322: Type 'string'",
])('%j is kept from the middle of a long log, with the lines after it', (failure) => {
  const text = excerpt([passing, failure, '  expected 1, got 2', passing].join('\n'));
  expect(text).toContain(`left out …]\n${failure}\n  expected 1, got 2\n[… middle`);
});

test('a flood of failures stays short, and keeps the first whole', () => {
  const failures = Array.from({ length: 5000 }, (_, n) => `not ok ${n}\n  detail ${n} ${'x'.repeat(900)}`);
  const text = excerpt([passing, ...failures, passing].join('\n'));
  expect(text).toMatch(/not ok 0\n {2}detail 0 /);
  expect(Buffer.byteLength(text)).toBeLessThan(11_500);
});
