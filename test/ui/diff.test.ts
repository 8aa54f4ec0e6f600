import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { styled } from '../../ui/components/text.tsx';
import { DiffRow } from '../../ui/diff/diff-row.tsx';
import { addCitedLines, lineOf, makeDocument } from '../../ui/diff/document.ts';
import { highlight } from '../../ui/diff/highlight.ts';
import { parsePatch } from '../../ui/diff/patch.ts';
import { layOutRows } from '../../ui/diff/rows.ts';
import { rowStarts, widthOf } from '../../ui/style/width.ts';
import { makeRepository } from '../support/repository.ts';

const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('');

function change(before, after) {
  const repository = makeRepository(before);
  repository.write(after);
  repository.commit('Change');
  const patch = repository.git('-c', 'core.quotePath=false', 'diff-tree', '-r', '-M', '-p', 'HEAD~', 'HEAD');
  return { files: parsePatch(patch), read: async (path) => repository.read(path) };
}

function drawn(document, width) {
  const layout = layOutRows(document, width);
  const look = { document, layout, isCursor: false, waivers: new Map() };
  return layout.rows.map((row) => stripVTControlCharacters(styled(DiffRow({ ...look, row }))).trimEnd());
}

test('files are named as they are, whatever happened to them', () => {
  const { files } = change(
    { 'old name.txt': numbered(20), 'gone.txt': 'x\n', 'a b/c.txt': '-- a\n' },
    {
      'old name.txt': null,
      'new name.txt': numbered(20),
      'gone.txt': null,
      'a b/c.txt': '++ b\n',
      'say "é".bin': Uint8Array.of(0, 1),
    },
  );
  expect(files.map(({ path, remarks, added, removed }) => [path, ...remarks, added, removed])).toEqual([
    ['a b/c.txt', 1, 1],
    ['gone.txt', 'deleted', 0, 1],
    ['new name.txt', 'from old name.txt', 0, 0],
    ['say "é".bin', 'new', 'binary', 0, 0],
  ]);
});

test('a finding stands under its line, also where the change is elsewhere', async () => {
  const { files, read } = change(
    { 'a.txt': numbered(30), 'b.txt': numbered(2) },
    { 'a.txt': numbered(30).replace('line 30', 'last') },
  );
  const places = [
    { file: 'a.txt', line: 30 },
    { file: 'a.txt', line: 1 },
    { file: 'b.txt', line: 2 },
  ];
  await addCitedLines(files, places, read);
  const raised = places.map((place, id) => ({
    role: 'judge',
    finding: { ...place, id, text: 'bad', blocking: true },
  }));
  const document = makeDocument(files, raised, highlight);

  expect(drawn(document, 24)).toEqual([
    ' a.txt ─────────── +1 -1',
    '   1  line 1',
    '     ┃ ✗ judge: bad [1]',
    '   2  line 2',
    '   3  line 3',
    '   4  line 4',
    '   …  line 26',
    '  27  line 27',
    '  28  line 28',
    '  29  line 29',
    '  30 -line 30',
    '  30 +last',
    '     ┃ ✗ judge: bad [0]',
    ' b.txt unchanged ───────',
    '   1  line 1',
    '   2  line 2',
    '     ┃ ✗ judge: bad [2]',
  ]);
  expect(places.map((place) => lineOf(document, place))).toEqual([11, 1, 15]);
});

test('nothing in a line can hide from its reader', () => {
  const { files } = change(
    { 'a.js': '' },
    { 'a.js': 'ok(); \x1b]0;evil();\x07 \u202eabc "日本語日本語" // end\n' },
  );
  const rows = drawn(makeDocument(files, [], highlight), 24).slice(1);

  expect(rows.map((row) => row.slice(6).replaceAll(' ', '')).join('')).toBe(
    'ok();␛]0;evil();␇<U+202E>abc"日本語日本語"//end',
  );
  expect(Math.max(...rows.map((row) => widthOf(row)))).toBeLessThanOrEqual(24);
});

test('a change that would look like none is drawn', () => {
  const { files } = change(
    { 'a.txt': 'ending\n\ttab\nspace\nhidden\n👩‍🔬 last\n' },
    { 'a.txt': 'ending\r\n    tab\nspace  \nhid\u200bden\n👩‍🔬 last' },
  );
  const finding = { id: 'f', text: 'all of it', blocking: true };
  const rows = drawn(makeDocument(files, [{ role: 'judge', finding }], highlight), 60);

  expect(rows.slice(1, -2).map((row) => row.slice(5))).toEqual([
    ...['-ending', '-→   tab', '-space', '-hidden', '-👩‍🔬 last'],
    ...['+ending␍', '+    tab', '+space··', '+hid<U+200B>den', '+👩‍🔬 last (no newline at the end)'],
  ]);
  expect(rows.slice(-2).join()).toMatch(/Findings with no place.*judge: all of it/);
});

test('a comment that spans lines is highlighted as one', () => {
  const [{ hunks }] = change({ 'a.ts': '' }, { 'a.ts': '/* a\nconst\n*/\nconst a = "b";\n' }).files;
  const [{ lines }] = hunks;
  expect(lines.map((line) => highlight('a.ts', line, lines).find(({ text }) => text)?.tone)).toEqual([
    'faint',
    'faint',
    'faint',
    'keyword',
  ]);
});

test('folding a line loses nothing, and no row is too wide', () => {
  const line = fc.array(fc.constantFrom('a', 'word', ' ', '日', 'e\u0301', '🎉'), { maxLength: 80 });
  fc.assert(
    fc.property(line, fc.integer({ min: 2, max: 30 }), (pieces, width) => {
      const text = pieces.join('');
      const rows = rowStarts(text, width).map((start, index, starts) => text.slice(start, starts[index + 1]));
      expect(rows.join('')).toBe(text);
      expect(rows.filter((row) => widthOf(row) > width)).toEqual([]);
    }),
    { seed: 9 },
  );
});

test('a line is folded between words, also with a character outside ASCII', () => {
  expect(rowStarts('gives short., not short', 15)).toEqual([0, 14]);
  expect(rowStarts('gives short…, not short', 15)).toEqual([0, 14]);
});

test('the quick measure of a width agrees with the slow one on every character', () => {
  const characters = Array.from({ length: 0x3000 }, (_, point) => `a${String.fromCodePoint(point)}`);
  expect(characters.filter((text) => widthOf(text) !== stringWidth(text))).toEqual([]);
});
