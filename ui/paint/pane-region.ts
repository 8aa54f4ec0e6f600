import type { Emulator } from '../../src/host/screen.ts';
import { moveTo } from './difference.ts';
import type { Grid, Rect } from './grid.ts';

export interface PaneView {
  pane: Emulator;
  /** Null follows the output. */
  topLine: number | null;
  hasCursor: boolean;
  /** The columns of a line that are selected, or match a search. */
  marks?(line: number): [from: number, to: number][];
}

export type PaneRegion = PaneView & { rect(): Rect };

const SHOW_CURSOR = '\x1b[?25h';

/** Fits the pane to its box, and copies its cells. Returns the output that places its cursor, if that shows. */
export function drawPane(grid: Grid, region: PaneRegion): string {
  const { pane, topLine, hasCursor, marks } = region;
  const rect = region.rect();
  pane.resize(rect);
  if (topLine === null && !marks) {
    const { cursor, row } = pane.liveScreen();
    grid.draw(rect, row);
    return hasCursor ? placed(cursor, rect) : '';
  }
  const { oldest, live } = pane.lineRange;
  const top = Math.min(live, Math.max(oldest, topLine ?? live));
  grid.draw(rect, (offset) => pane.row(top + offset));
  for (let offset = 0; marks && offset < rect.rows; offset++) {
    for (const [from, to] of marks(top + offset)) {
      grid.invert(rect.y + offset, rect.x + from, rect.x + Math.min(to, rect.cols));
    }
  }
  return hasCursor && top === live ? placed(pane.cursor, rect) : '';
}

function placed({ x, y, visible }: Emulator['cursor'], rect: Rect): string {
  return visible ? moveTo(rect.x + x, rect.y + y) + SHOW_CURSOR : '';
}
