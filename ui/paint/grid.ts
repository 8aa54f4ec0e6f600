import {
  BLANK_CONTENT,
  type CellRow,
  cellWidth,
  codePoint,
  INVERSE,
  isCluster,
  type Size,
  WORDS_PER_CELL,
} from '../../src/host/screen.ts';

export interface Rect extends Size {
  x: number;
  y: number;
}

const SPACE = BLANK_CONTENT | 0x20;

/** A screenful of cells, in the emulator's own packing. */
export class Grid {
  readonly size: Size;
  readonly words: Uint32Array;
  /** The text of cells that hold several code points, by cell index. */
  readonly clusters: string[] = [];

  constructor(size: Size) {
    this.size = size;
    this.words = new Uint32Array(size.cols * size.rows * WORDS_PER_CELL);
  }

  copyFrom(other: Grid): void {
    this.words.set(other.words);
    Object.assign(this.clusters, other.clusters);
  }

  /** Fills a rectangle. `rowAt` gets offsets from its top, and cells are read from column `fromColumn` on. */
  draw(rect: Rect, rowAt: (offset: number) => CellRow | null, fromColumn = 0): void {
    const cols = Math.min(rect.cols, this.size.cols - rect.x);
    const rows = cols > 0 ? Math.min(rect.rows, this.size.rows - rect.y) : 0;
    for (let offset = 0; offset < rows; offset++) {
      const row = rowAt(offset);
      const start = (rect.y + offset) * this.size.cols + rect.x;
      this.#copyRow(start, cols, row, fromColumn);
      this.#mendSeam(start, rect.x);
      this.#mendSeam(start + cols, rect.x + cols);
    }
  }

  /** Swaps the colours of some columns of a row. */
  invert(y: number, from: number, to: number): void {
    if (y >= this.size.rows) return;
    for (let x = from; x < Math.min(to, this.size.cols); x++) {
      const word = (y * this.size.cols + x) * WORDS_PER_CELL + 1;
      this.words[word] = (this.words[word] ?? 0) ^ INVERSE;
    }
  }

  content(cell: number): number {
    return this.words[cell * WORDS_PER_CELL] ?? SPACE;
  }

  text(cell: number): string {
    const content = this.content(cell);
    return isCluster(content) ? (this.clusters[cell] ?? ' ') : String.fromCodePoint(codePoint(content));
  }

  sameCell(other: Grid, cell: number): boolean {
    const word = cell * WORDS_PER_CELL;
    return (
      this.words[word] === other.words[word] &&
      this.words[word + 1] === other.words[word + 1] &&
      this.words[word + 2] === other.words[word + 2] &&
      (!isCluster(this.content(cell)) || this.clusters[cell] === other.clusters[cell])
    );
  }

  #copyRow(start: number, cols: number, row: CellRow | null, fromColumn: number): void {
    const { words } = this;
    const source =
      row?.words.subarray(fromColumn * WORDS_PER_CELL, (fromColumn + cols) * WORDS_PER_CELL) ?? [];
    words.set(source, start * WORDS_PER_CELL);
    words.fill(0, start * WORDS_PER_CELL + source.length, (start + cols) * WORDS_PER_CELL);
    for (let column = 0; column < cols; column++) {
      const word = (start + column) * WORDS_PER_CELL;
      const content = words[word] as number;
      if (content === BLANK_CONTENT || column * WORDS_PER_CELL >= source.length) words[word] = SPACE;
      else if (row && isCluster(content)) this.clusters[start + column] = row.cluster(fromColumn + column);
    }
  }

  /** Blanks half of a wide character that the edge of a rectangle has cut. `cell` is right of that edge. */
  #mendSeam(cell: number, column: number): void {
    if (column > 0 && cellWidth(this.content(cell - 1)) === 2) {
      this.words[(cell - 1) * WORDS_PER_CELL] = SPACE;
    }
    if (column < this.size.cols && cellWidth(this.content(cell)) === 0) {
      this.words[cell * WORDS_PER_CELL] = SPACE;
    }
  }
}
