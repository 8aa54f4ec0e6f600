import fc from 'fast-check';
import { expect } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';

export const SEEDED = { seed: 20_417, numRuns: 50 };

/** A way to capitalise a name. */
export const anyCase = fc
  .array(fc.boolean(), { minLength: 1 })
  .map(
    (capitals) => (name) =>
      [...name]
        .map((letter, index) => (capitals[index % capitals.length] ? letter.toUpperCase() : letter))
        .join(''),
  );

const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
];

/** A way to save a text: its line endings and its encoding. */
export const anySaving = fc.tuple(fc.constantFrom('\n', '\r\n', '\r'), fc.constantFrom(...ENCODINGS)).map(
  ([newline, encode]) =>
    (text) =>
      encode(text.replaceAll('\n', newline)),
);

export function withKeys(value, spell) {
  if (Array.isArray(value)) return value.map((item) => withKeys(item, spell));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [spell(key), withKeys(inner, spell)]),
  );
}

/** The text with a stretch of it replaced by noise. */
export function anyDamage(text) {
  return fc
    .tuple(fc.nat(text.length), fc.nat(12), fc.string())
    .map(([start, length, noise]) => text.slice(0, start) + noise + text.slice(start + length));
}

/** Fails on a crash, and on a refusal that does not say `where`. */
export function readOrRefused(read, where) {
  try {
    read();
  } catch (error) {
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(where);
  }
}
