import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDuration, parseDuration, parseUsd } from '../../src/base/quantities.ts';

test('durations are read with their units', () => {
  expect(['90s', ' 1H 30m ', '0.5h', '250ms'].map(parseDuration)).toEqual([
    90_000, 5_400_000, 1_800_000, 250,
  ]);
  expect(['30', '', '0s', '-5m', '5 minutes', '1,5h'].map(parseDuration)).toEqual(Array(6).fill(null));
});

test('a duration under an hour reads back as it was written', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 3599 }), (seconds) => {
      expect(parseDuration(formatDuration(seconds * 1000))).toBe(seconds * 1000);
    }),
  );
});

test('amounts are dollars above zero', () => {
  expect(['20', '$2.50', '0', '1,000', 'lots'].map(parseUsd)).toEqual([20, 2.5, null, null, null]);
});
