import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markdownLines } from '../../ui/style/markdown.ts';
import { widthOf } from '../../ui/style/width.ts';

const drawn = (source, width) =>
  markdownLines(source, width).map((line) => stripVTControlCharacters(line).trimEnd());

test('a plan is drawn with its headings, lists and tables, and hides no address or comment', () => {
  const source = [
    '\ufeff## The **plan**',
    '1. Read [the docs](https://a.example) & `a<b`',
    '   - [x] done\x1b[2J',
    '',
    '<!-- do more -->',
    '',
    '| Step | Why |',
    '|---|---|',
    '| one | since it is the first of all the steps there are |',
  ].join('\r\n');
  expect(drawn(source, 48)).toEqual([
    'The plan',
    '────────',
    '',
    '1. Read the docs (https://a.example) & a<b',
    '   • [✓] done',
    '',
    '<!-- do more -->',
    '',
    'Step │ Why',
    '─────┼──────────────────────────────────────────',
    'one  │ since it is the first of all the steps',
    '     │ there are',
  ]);
});

test('whatever an agent writes is drawn within the width', () => {
  const piece = fc.constantFrom(
    '# ',
    '\n',
    '\n\n',
    '- ',
    '> ',
    '|',
    '|-|',
    '```',
    '**',
    '[a](b)',
    '長い',
    'word ',
    '    ',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
      expect(markdownLines(pieces.join(''), 60).filter((line) => widthOf(line) > 60)).toEqual([]);
    }),
  );
  expect(drawn('>'.repeat(20_000), 60).join('')).toHaveLength(20_000);
});

test.each([
  ['an item of many lines', `- a\n${'b\n'.repeat(99_000)}`],
  ['a line of wide characters', '漢'.repeat(190_000)],
])('%s, which takes minutes to lay out, is shown whole all the same', (_, source) => {
  expect(drawn(source, 60).join('').length).toBeGreaterThan(99_000);
});
