import type { Size } from '../../../src/host/screen.ts';
import type { Rect } from '../../paint/grid.ts';

/** The header and the pipeline above, the notice and the footer below. */
const CHROME_ROWS = 4;
const NARROWEST_WIDE: Size = { cols: 110, rows: 24 };
const SMALLEST_PANE: Size = { cols: 36, rows: 10 };
/** Panes are made as near to this shape as the room allows. */
const IDEAL_PANE: Size = { cols: 80, rows: 24 };

/** On a narrow screen, the roles and the scores get a line each. */
export const FEWEST_STRIP_ROWS = 2;
export const BODY_TOP = 2;
export const SMALLEST_SCREEN: Size = { cols: 36, rows: 10 };

export interface LayoutInput {
  size: Size;
  zoomed: boolean;
  /** Every role, in the order of the number keys. */
  roles: string[];
  /** The roles that deserve a pane, the most deserving first. The first always gets one. */
  wanted: string[];
  /** The columns that the scoreboard would like. */
  boardCols: number;
  /** The rows below the one pane of a narrow screen. The pane keeps its least height. */
  stripRows: number;
}

export interface Layout {
  /** Rows of panes. */
  grid: { role: string; size: Size }[][];
  /** Roles that get a line each, below the panes. */
  folded: string[];
  panesWidth: number;
  /** Null where the strips stand in for it. */
  scoreboard: Size | null;
  stripRows: number;
}

export function bodySize({ cols, rows }: Size): Size {
  return { cols, rows: rows - CHROME_ROWS };
}

export function layOut({ size, zoomed, roles, wanted, boardCols, stripRows }: LayoutInput): Layout {
  const body = bodySize(size);
  if (roles.length === 0) return { grid: [], folded: [], panesWidth: 0, scoreboard: body, stripRows: 0 };
  const hasLineForEach = roles.length - 1 <= body.rows - SMALLEST_PANE.rows;
  if (zoomed || size.cols < NARROWEST_WIDE.cols || size.rows < NARROWEST_WIDE.rows || !hasLineForEach) {
    const below = Math.min(stripRows, Math.max(FEWEST_STRIP_ROWS, body.rows - SMALLEST_PANE.rows));
    const grid = tile(wanted.slice(0, 1), { cols: body.cols, rows: body.rows - below });
    return { grid, folded: [], panesWidth: body.cols, scoreboard: null, stripRows: below };
  }
  const roomy = Math.min(Math.floor(size.cols / 4), 52);
  const scoreboardWidth = Math.min(Math.max(boardCols, 42, roomy), Math.floor(size.cols * 0.4));
  const panesWidth = body.cols - scoreboardWidth;

  let count = wanted.length;
  const roomFor = (open: number): Size => ({
    cols: panesWidth,
    rows: body.rows - (roles.length - open),
  });
  while (count > 1 && capacity(roomFor(count)) < count) count--;
  const open = roles.filter((role) => wanted.slice(0, count).includes(role));
  const folded = roles.filter((role) => !open.includes(role));
  return {
    grid: tile(open, roomFor(count)),
    folded,
    panesWidth,
    scoreboard: { cols: scoreboardWidth, rows: body.rows },
    stripRows: 0,
  };
}

/** Where each pane and each folded line is on the screen. */
export function placesOf({ grid, folded, panesWidth }: Layout): { role: string; rect: Rect }[] {
  const places: { role: string; rect: Rect }[] = [];
  let y = BODY_TOP;
  for (const row of grid) {
    let x = 0;
    for (const { role, size } of row) {
      places.push({ role, rect: { x, y, ...size } });
      x += size.cols;
    }
    y += row[0]?.size.rows ?? 0;
  }
  return [
    ...places,
    ...folded.map((role, index) => ({
      role,
      rect: { x: 0, y: y + index, cols: panesWidth, rows: 1 },
    })),
  ];
}

function capacity({ cols, rows }: Size): number {
  return Math.floor(cols / SMALLEST_PANE.cols) * Math.floor(rows / SMALLEST_PANE.rows);
}

function tile(roles: string[], room: Size): Layout['grid'] {
  const rowCount = Math.ceil(roles.length / bestColumnCount(roles.length, room));
  const heights = share(room.rows, rowCount);
  const remaining = [...roles];
  // Reversed, so that the top rows hold fewer panes and the author gets the widest.
  return share(roles.length, rowCount)
    .reverse()
    .map((inRow, row) =>
      share(room.cols, inRow).map((cols) => ({
        role: remaining.shift() ?? '',
        size: { cols, rows: heights[row] ?? 0 },
      })),
    );
}

function bestColumnCount(panes: number, room: Size): number {
  const fitness = (columns: number): number =>
    Math.min(room.cols / columns / IDEAL_PANE.cols, room.rows / Math.ceil(panes / columns) / IDEAL_PANE.rows);
  const isReadable = (columns: number): boolean =>
    room.cols / columns >= SMALLEST_PANE.cols && room.rows / Math.ceil(panes / columns) >= SMALLEST_PANE.rows;
  const counts = Array.from({ length: panes }, (_, index) => index + 1).filter(isReadable);
  return counts.reduce(
    (best, columns) => (fitness(columns) > fitness(best) ? columns : best),
    counts[0] ?? 1,
  );
}

/** Splits a total into whole parts, the larger first. */
function share(total: number, parts: number): number[] {
  return Array.from(
    { length: parts },
    (_, index) => Math.floor(total / parts) + (index < total % parts ? 1 : 0),
  );
}
