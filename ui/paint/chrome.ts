import { Emulator, type Size } from '../../src/host/screen.ts';
import { look } from '../style/appearance.ts';
import { clip, exactly, isNarrow } from '../style/width.ts';
import { moveTo } from './difference.ts';
import type { Grid, Rect } from './grid.ts';
import type { Placement } from './placement.ts';

/** Styled lines, and the box that Ink has laid out for them. */
export interface TextBlock {
  place(): Placement;
  /** It is asked only for the rows that show. */
  line(row: number, size: Size): string;
  /** It has a clock in it, and so changes between two renders. */
  isLive: boolean;
  /** Where in the box the terminal's cursor is to stand. */
  caret?: { x: number; y: number };
}

const CONTROL_BUT_NO_STYLE = new RegExp(`(?!${'\x1b'}\\[[\\d;]*m)\\p{Cc}`, 'gu');
const SAVE_CURSOR = '\x1b7';
const RESTORE_CURSOR = '\x1b8';
const TWO_RIGHT = '\x1b[2C';
const SHOW_CURSOR = '\x1b[?25h';
const PLAIN = '\x1b[0m';
/** No wrapping, so that a line which is too long cannot spill into the next. */
const CLEAR = `\x1b[?7l${PLAIN}\x1b[2J`;

/** One layer of all that is not a pane, as cells. An emulator makes them, so that only text and styles survive. */
export class Chrome {
  readonly #cells: Emulator;
  readonly #blocks = new Set<TextBlock>();
  #due: 'all' | 'clocks' | null = null;
  #cursor = '';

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

  /** A render may move a block that it did not touch. */
  relayout(): void {
    this.#due = 'all';
  }

  /** The output that puts the terminal's cursor at the caret of a text field, if one shows. */
  get cursor(): string {
    return this.#cursor;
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
    if (this.#due === 'all') this.#cursor = '';
    for (const block of this.#blocks) {
      if (this.#due === 'all' || block.isLive) output += this.#placed(block);
    }
    this.#due = null;
    this.#cells.write(output);
  }

  #placed({ place, line, isLive, caret }: TextBlock): string {
    const { rect, shown } = place();
    const bottom = shown.cols > 0 ? Math.min(shown.y + shown.rows, this.#cells.size.rows) : 0;
    // A live line is drawn over its last self.
    const fitted = isLive ? exactly : clip;
    let output = '';
    for (let y = shown.y; y < bottom; y++) {
      output += moveTo(rect.x, y) + forEmulator(fitted(line(y - rect.y, rect), shown.cols)) + PLAIN;
      if (caret?.y === y - rect.y) this.#cursor = moveTo(rect.x + caret.x, y) + SHOW_CURSOR;
    }
    return output;
  }
}

function forEmulator(line: string): string {
  // No one character says "at least", so these take the space before them too.
  const spelt = look().ascii === 'no' ? line : line.replaceAll(' ≥', '>=').replaceAll(' ≤', '<=');
  if (isNarrow(spelt)) return spelt;
  // Our lines give every emoji two columns, and the emulator does not always agree.
  const placed = (emoji: string): string => `${SAVE_CURSOR}${emoji}${RESTORE_CURSOR}${TWO_RIGHT}`;
  // This pattern takes 10 ms to make, so it is no constant of the module.
  return spelt.replaceAll(CONTROL_BUT_NO_STYLE, '').replaceAll(/\p{RGI_Emoji}/gv, placed);
}
