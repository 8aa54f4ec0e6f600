import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultTheme } from '../../themes/index.ts';
import { parsePatch } from '../../ui/diff/patch.ts';
import { loadTheme } from '../../ui/style/theme-file.ts';
import { anyLine } from '../support/pieces.ts';
import { makeFolder } from '../support/repository.ts';
import { anyCase, anyDamage, anySaving, readOrRefused } from '../support/writing.ts';

const anyFile = fc.record({
  path: fc.string({ unit: fc.constantFrom('a', ' ', ' b/', 'é', '💀', '"', '\\', '\t'), minLength: 1 }),
  start: fc.nat(),
  lines: fc.array(
    fc.record({
      sign: fc.constantFrom(' ', '+', '-'),
      raw: fc.oneof(anyLine, fc.constantFrom('-- a/a', '++ b/a', '@@ -1 +1 @@', 'diff --git a/a b/a', 'a\r')),
    }),
  ),
});

function patchOf({ path, start, lines }) {
  const [before, after] = [`a/${path}`, `b/${path}`].map((name) =>
    /["\\\t]/.test(name) ? JSON.stringify(name) : name,
  );
  const head = `diff --git ${before} ${after}\n--- ${before}\n+++ ${after}\n@@ -1,9 +${start},9 @@\n`;
  return head + lines.map(({ sign, raw }) => `${sign}${raw}\n`).join('');
}

test('a patch gives back its paths and numbered lines, even those that look like headers', () => {
  const count = (lines, signs) => lines.filter(({ sign }) => signs.includes(sign)).length;
  fc.assert(
    fc.property(fc.array(anyFile), (files) => {
      const expected = files.map(({ path, start, lines }) => {
        const numbered = lines.map((line, index) => ({
          ...line,
          number: start + count(lines.slice(0, index), ' +'),
          oldNumber: 1 + count(lines.slice(0, index), ' -'),
        }));
        return { path, added: count(lines, '+'), removed: count(lines, '-'), hunks: [{ lines: numbered }] };
      });
      expect(parsePatch(files.map(patchOf).join(''))).toMatchObject(expected);
    }),
  );
});

function load(folder, contents) {
  writeFileSync(join(folder, 'mine.toml'), contents);
  return loadTheme('mine.toml', join(folder, 'enbanc.toml'));
}

test('a theme’s colours read back in any case and encoding', () => {
  const folder = makeFolder();
  const anyColour = fc.oneof(fc.nat(255), fc.stringMatching(/^#[0-9a-f]{6}$/));
  const anyColours = fc.dictionary(fc.constantFrom(...Object.keys(defaultTheme.palette)), anyColour);
  fc.assert(
    fc.property(anyColours, anyCase, anySaving, (colours, spell, save) => {
      const lines = Object.entries(colours).map(
        ([key, colour]) => `${spell(key)} = ${JSON.stringify(colour)}`,
      );
      const text = [spell(`base = "${defaultTheme.name}"`), ...lines].join('\n');
      expect(load(folder, save(text)).palette).toEqual({ ...defaultTheme.palette, ...colours });
    }),
  );
});

test('a damaged theme is read, or refused with its line', () => {
  const folder = makeFolder();
  fc.assert(
    fc.property(anyDamage('base = "light"\ngood = "#0a0b0c"\nbad = 160\n'), (text) =>
      readOrRefused(() => load(folder, text), /mine\.toml:\d+/),
    ),
  );
});
