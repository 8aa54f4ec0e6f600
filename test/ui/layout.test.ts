import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bodySize, layOut } from '../../ui/cockpit/panes/layout.ts';

const rolesOf = (count) => Array.from({ length: count }, (_, index) => `role-${index}`);
const plan = (size, roles, wanted = roles) =>
  layOut({ size, zoomed: false, roles, wanted, boardCols: 19 + 5 * roles.length, stripRows: 2 });
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

test('at 200×50 eight working panes are on screen, and at 80×24 one is', () => {
  expect(plan({ cols: 200, rows: 50 }, rolesOf(10), rolesOf(8)).grid.flat()).toHaveLength(8);
  expect(plan({ cols: 80, rows: 24 }, rolesOf(5))).toMatchObject({
    grid: [[{ role: 'role-0' }]],
    scoreboard: null,
  });
});

test('panes fill their room exactly, stay readable, and include the one in focus', () => {
  const size = fc.record({
    cols: fc.integer({ min: 110, max: 300 }),
    rows: fc.integer({ min: 25, max: 80 }),
  });
  fc.assert(
    fc.property(size, fc.shuffledSubarray(rolesOf(12), { minLength: 1 }), (screen, wanted) => {
      const { grid, folded, panesWidth, scoreboard } = plan(screen, rolesOf(12), wanted);

      expect(panesWidth + scoreboard.cols).toBe(screen.cols);
      expect(sum(grid.map(([pane]) => pane.size.rows)) + folded.length).toBe(bodySize(screen).rows);
      for (const row of grid) expect(sum(row.map(({ size }) => size.cols))).toBe(panesWidth);
      expect(grid.flat().filter(({ size }) => size.cols < 36 || size.rows < 10)).toEqual([]);
      expect(grid.flat().map(({ role }) => role)).toContain(wanted[0]);
    }),
    { seed: 4, numRuns: 3000 },
  );
});
