import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Emulator } from '../../runners/terminal/emulator.ts';
import { difference } from '../../ui/paint/difference.ts';
import { Grid } from '../../ui/paint/grid.ts';
import { sgr } from '../../ui/paint/sgr.ts';

const SIZE = { cols: 12, rows: 3 };

function gridOf(emulator) {
  const grid = new Grid(SIZE);
  grid.draw({ x: 0, y: 0, ...SIZE }, (offset) => emulator.row(emulator.lineRange.live + offset));
  return grid;
}

function printed(output) {
  const emulator = new Emulator(SIZE, 0);
  emulator.write(output);
  return gridOf(emulator);
}

const cells = (grid) =>
  Array.from({ length: SIZE.cols * SIZE.rows }, (_, cell) => [
    grid.text(cell),
    sgr(grid.words[cell * 3 + 1], grid.words[cell * 3 + 2], 24),
  ]);

test('a terminal that is sent only the differences ends up showing the pane', () => {
  const piece = fc.constantFrom(
    'a',
    'xyz',
    '日',
    'e\u0301',
    '🎉',
    '\r\n',
    '\x1b[31m',
    '\x1b[1;38;2;9;8;7m',
    '\x1b[0m',
    '\x1b[H',
    '\x1b[2;4H',
    '\x1b[K',
  );
  fc.assert(
    fc.property(fc.array(fc.array(piece), { minLength: 1 }), (frames) => {
      const pane = new Emulator(SIZE, 0);
      const terminal = new Emulator(SIZE, 0);
      let shown = null;
      for (const frame of frames) {
        pane.write(frame.join(''));
        const next = gridOf(pane);
        terminal.write(difference(shown, next, 24));
        shown = next;
      }
      const visible = (grid) =>
        cells(grid).map(([text, style]) => (/^[ \0]$/.test(text) ? text : [text, style]));
      expect(visible(gridOf(terminal))).toEqual(visible(shown));
    }),
  );
});

test('an unchanged screen costs no output, and one changed cell costs one cell', () => {
  expect(difference(printed('hello'), printed('hello'), 24)).toBe('');
  expect(difference(printed('hello'), printed('hallo'), 24)).toBe('\x1b[1;2H\x1b[0ma');
});

test.each([
  [24, '0;1;38;2;255;0;0'],
  [8, '0;1;38;5;196'],
  [4, '0;1;91'],
  [1, '0;1'],
])('a terminal with %i bits of colour gets %s', (depth, parameters) => {
  expect(difference(printed(''), printed('\x1b[1;38;2;255;0;0mx'), depth)).toContain(`\x1b[${parameters}mx`);
});
