import { EventEmitter } from 'node:events';
import type { CellColor } from '../../../src/host/screen.ts';
import { look } from '../../style/appearance.ts';
import { colorCode, drawable } from '../../style/reduce.ts';
import { widthOf } from '../../style/width.ts';
import type { Tty } from '../../terminal/tty.ts';

const ESC = '\x1b';
const STYLE = new RegExp(`${ESC}\\[([\\d;]*)m`, 'g');
const CONTROL_BUT_NO_STYLE = new RegExp(`(?!${ESC}\\[[\\d;]*m)\\p{Cc}`, 'gu');
/** Overline, which no page draws. */
const CARET = { start: `${ESC}[53m`, end: `${ESC}[55m` };
const HIDE_CURSOR = `${ESC}[?25l`;
const SHOW_CURSOR = `${ESC}[?25h`;

/**
 * Marks the character at which the terminal's cursor is to rest, where an input method draws its candidates.
 * Ink's `useCursor` has no effect on whole frames, and needs a place that is known only after the layout.
 */
export function caretAt(character: string): string {
  return CARET.start + character + CARET.end;
}

/** Ink's standard output. Of each frame it writes the lines that have changed, in the theme and the terminal's colours. */
export class PageOutput extends EventEmitter {
  readonly #tty: Tty;
  #frame: string[] = [];
  #shown: string[] = [];
  #isDue = false;
  #isClosed = false;

  constructor(tty: Tty) {
    super();
    this.#tty = tty;
  }

  get columns(): number {
    return this.#tty.info.size.cols;
  }

  write(frame: string): boolean {
    if (this.#isClosed) return true;
    this.#frame = frame.split('\n');
    this.#paintSoon();
    return true;
  }

  /** For when the terminal has lost what it showed. */
  repaint(): void {
    this.#shown = [];
    this.#paintSoon();
  }

  close(): void {
    this.#isClosed = true;
    this.#tty.write(`${ESC}[0m${HIDE_CURSOR}`);
  }

  /** A page that measures itself renders twice in a row, and only the last frame is to be seen. */
  #paintSoon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    setImmediate(() => {
      this.#isDue = false;
      if (!this.#isClosed) this.#paint();
    });
  }

  #paint(): void {
    const { cols, rows } = this.#tty.info.size;
    const lines = Array.from({ length: rows }, (_, row) => this.#frame[row] ?? '');
    const changed = lines.map((line, row) => {
      if (line === this.#shown[row]) return '';
      // Not every terminal erases in the colour that is set.
      const fill = look().canvas ? ' '.repeat(Math.max(0, cols - widthOf(line))) : '';
      return `${startOf(row)}${ESC}[2K${forTerminal(line)}${fill}`;
    });
    this.#shown = lines;
    if (changed.every((line) => line === '')) return;
    this.#tty.write(`${ESC}[?2026h${HIDE_CURSOR}${changed.join('')}${toCaret(lines)}${ESC}[?2026l`);
  }
}

/** What comes before the caret is written again, so the terminal's own idea of each character's width counts. */
function toCaret(lines: string[]): string {
  const row = lines.findIndex((line) => line.includes(CARET.start));
  const [before] = lines[row]?.split(CARET.start) ?? [];
  return before === undefined ? '' : startOf(row) + forTerminal(before) + SHOW_CURSOR;
}

function startOf(row: number): string {
  const colors = [colorCode(look(), 'foreground', null), colorCode(look(), 'background', null)];
  return `${ESC}[${row + 1}H${ESC}[${[0, ...colors.filter(Boolean)].join(';')}m`;
}

function forTerminal(line: string): string {
  return line
    .replaceAll(CARET.start, '')
    .replaceAll(CARET.end, '')
    .replaceAll(CONTROL_BUT_NO_STYLE, '')
    .replaceAll(STYLE, (style, parameters: string) => recolored(parameters) ?? style)
    .replaceAll(/\P{ASCII}/gu, (character) => drawable(look(), character, widthOf(character)));
}

/** Null for a style that is no colour. Ink gives each style a sequence of its own. */
function recolored(parameters: string): string | null {
  const [code = 0, ...rest] = parameters.split(';').map(Number);
  const family = Math.floor(code / 10);
  if (![3, 4, 9, 10].includes(family)) return null;
  const layer = family === 3 || family === 9 ? 'foreground' : 'background';
  const reduced = colorCode(look(), layer, colorOf(code, rest));
  if (reduced === '') return code % 10 === 9 ? null : '';
  return `${ESC}[${reduced}m`;
}

function colorOf(code: number, [kind, first = 0, green = 0, blue = 0]: number[]): CellColor {
  if (code % 10 === 9) return null;
  if (code % 10 !== 8) return { kind: 'palette', index: (code % 10) + (code >= 90 ? 8 : 0) };
  return kind === 5
    ? { kind: 'palette', index: first }
    : { kind: 'rgb', value: (first << 16) | (green << 8) | blue };
}
