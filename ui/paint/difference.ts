import { cellWidth, codePoint, isCluster, WORDS_PER_CELL } from '../../src/host/screen.ts';
import type { Grid } from './grid.ts';
import type { Pen } from './pen.ts';

/** Below this, and for box drawing, every terminal agrees on a character's width. */
const FIRST_DISPUTED = 0x300;
const BOX_DRAWING = { first: 0x2500, last: 0x259f };

/** The output that turns a terminal showing `shown` into one showing `next`. Null draws every cell. */
export function difference(shown: Grid | null, next: Grid, pen: Pen): string {
  const { cols, rows } = next.size;
  let output = '';
  let foreground = -1;
  let background = -1;
  for (let y = 0; y < rows; y++) {
    let cursorX = -1;
    let mayBeOverdrawn = false;
    for (let x = 0; x < cols; x++) {
      const cell = y * cols + x;
      if (!mayBeOverdrawn && shown?.sameCell(next, cell)) continue;
      const content = next.content(cell);
      if (cellWidth(content) === 0) continue;

      if (cursorX !== x) output += moveTo(x, y);
      const word = cell * WORDS_PER_CELL;
      if (next.words[word + 1] !== foreground || next.words[word + 2] !== background) {
        foreground = next.words[word + 1] ?? 0;
        background = next.words[word + 2] ?? 0;
        output += pen.style(foreground, background);
      }
      output += pen.text(next.text(cell), cellWidth(content));
      // The terminal may give an emoji another width than we do. Placing the next cell anew keeps borders in line.
      mayBeOverdrawn = hasDisputedWidth(content);
      cursorX = mayBeOverdrawn ? -1 : x + 1;
    }
  }
  return output;
}

export function moveTo(x: number, y: number): string {
  return `\x1b[${y + 1};${x + 1}H`;
}

function hasDisputedWidth(content: number): boolean {
  if (isCluster(content)) return true;
  const point = codePoint(content);
  return point >= FIRST_DISPUTED && (point < BOX_DRAWING.first || point > BOX_DRAWING.last);
}
