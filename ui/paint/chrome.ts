import { Emulator, type Size } from '../../src/host/screen.ts';
import { look } from '../style/appearance.ts';
import { isNarrow } from '../style/width.ts';
import { moveTo } from './difference.ts';
import type { Grid, Rect } from './grid.ts';

/** Styled lines, and the box that Ink has laid out for them. */
export interface TextBlock {
  rect(): Rect;
  lines: string[];
  /** For lines with a clock in them, which change between two renders. */
  redraw?(): string[];
}

const EMOJI = /\p{RGI_Emoji}/gv;
const CONTROL_BUT_NO_STYLE = new RegExp(`(?!${'\x1b'}\\[[\\d;]*m)\\p{Cc}`, 'gu');
const SAVE_CURSOR = '\x1b7';
const RESTORE_CURSOR = '\x1b8';
const TWO_RIGHT = '\x1b[2C';
const PLAIN = '\x1b[0m';
/** No wrapping, so that a line which is too long cannot spill into the next. */
const CLEAR = `\x1b[?7l${PLAIN}\x1b[2J`;

/** One layer of all that is not a pane, as cells. An emulator makes them, so that only text and styles survive. */
export class Chrome {
  readonly #cells: Emulator;
  readonly #blocks = new Set<TextBlock>();
  #due: 'all' | 'clocks' | null = null;

  constructor(size: Size) {
    this.#cells = new Emulator(size, 0);
  }

  /** Shows a block until the returned function is called. */
  add(block: TextBlock): () => void {
    this.#blocks.add(block);
    this.#due = 'all';
    return () => {
      this.#blocks.delete(block);
      this.#due = 'all';
    };
  }

  retouch(): void {
    this.#due ??= 'clocks';
  }

  resize(size: Size): void {
    this.#cells.resize(size);
    this.#due = 'all';
  }

  drawOn(grid: Grid, rect: Rect): void {
    this.#update();
    const top = this.#cells.lineRange.live + rect.y;
    grid.draw(rect, (offset) => this.#cells.row(top + offset), rect.x);
  }

  dispose(): void {
    this.#cells.dispose();
  }

  #update(): void {
    if (this.#due === null) return;
    let output = this.#due === 'all' ? CLEAR : '';
    for (const { rect, lines, redraw } of this.#blocks) {
      if (this.#due === 'all') output += this.#placed(rect(), lines);
      else if (redraw) output += this.#placed(rect(), redraw());
    }
    this.#due = null;
    this.#cells.write(output);
  }

  #placed({ x, y, rows }: Rect, lines: string[]): string {
    const room = Math.max(0, Math.min(rows, this.#cells.size.rows - y));
    return lines
      .slice(0, room)
      .map((line, offset) => moveTo(x, y + offset) + forEmulator(line) + PLAIN)
      .join('');
  }
}

function forEmulator(line: string): string {
  // No one character says "at least", so these take the space before them too.
  const spelt = look().ascii === 'no' ? line : line.replaceAll(' ≥', '>=').replaceAll(' ≤', '<=');
  if (isNarrow(spelt)) return spelt;
  // Our lines give every emoji two columns, and the emulator does not always agree.
  const placed = (emoji: string): string => `${SAVE_CURSOR}${emoji}${RESTORE_CURSOR}${TWO_RIGHT}`;
  return spelt.replaceAll(CONTROL_BUT_NO_STYLE, '').replaceAll(EMOJI, placed);
}
