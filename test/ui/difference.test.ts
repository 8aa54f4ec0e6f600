import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Emulator } from '../../runners/terminal/emulator.ts';
import { themes } from '../../themes/index.ts';
import { difference } from '../../ui/paint/difference.ts';
import { Grid } from '../../ui/paint/grid.ts';
import { Pen } from '../../ui/paint/pen.ts';
import { lookOf } from '../../ui/style/appearance.ts';

const SIZE = { cols: 12, rows: 3 };

const pen = (colorDepth, theme = 'terminal', ascii = 'no') =>
  new Pen(lookOf({ colorDepth, ascii, theme: themes.find(({ name }) => name === theme) }));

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
    pen(24).style(grid.words[cell * 3 + 1], grid.words[cell * 3 + 2]),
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
        terminal.write(difference(shown, next, pen(24)));
        shown = next;
      }
      const visible = (grid) =>
        cells(grid).map(([text, style]) => (/^[ \0]$/.test(text) ? text : [text, style]));
      expect(visible(gridOf(terminal))).toEqual(visible(shown));
    }),
  );
});

test('an unchanged screen costs no output, and one changed cell costs one cell', () => {
  expect(difference(printed('hello'), printed('hello'), pen(24))).toBe('');
  expect(difference(printed('hello'), printed('hallo'), pen(24))).toBe('\x1b[1;2H\x1b[0ma');
});

test.each([
  [24, '0;1;38;2;255;0;0'],
  [8, '0;1;38;5;196'],
  [4, '0;1;91'],
  [1, '0;1'],
])('a terminal with %i bits of colour gets %s', (depth, parameters) => {
  expect(difference(printed(''), printed('\x1b[1;38;2;255;0;0mx'), pen(depth))).toContain(
    `\x1b[${parameters}mx`,
  );
});

test.each([
  [24, '0;38;2;244;124;133;48;2;21;24;30'],
  [8, '0;38;5;210;48;5;234'],
  [4, '0;31'],
  [1, '0'],
])('with %i bits of colour, the dark theme paints a pane’s red as %s', (depth, parameters) => {
  expect(difference(printed(''), printed('\x1b[31mx'), pen(depth, 'dark'))).toContain(`\x1b[${parameters}mx`);
});

test('ASCII glyphs replace signs, and only without UTF-8 all other characters too', () => {
  const shown = (ascii) => {
    const terminal = new Emulator(SIZE, 0);
    terminal.write(difference(null, printed('✓ é 日|'), pen(24, 'terminal', ascii)));
    return terminal.text();
  };
  expect(['no', 'signs', 'all'].map(shown)).toEqual(['✓ é 日|', '+ é 日|', '+ ? ??|']);
});
