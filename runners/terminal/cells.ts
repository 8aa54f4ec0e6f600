/**
 * A cell is three 32-bit words, packed as xterm packs them: content, foreground and background.
 * Keeping that layout lets a row be copied and compared without decoding it.
 */
export const WORDS_PER_CELL = 3;

/** One row of cells. It is a view into live memory: read it at once. */
export interface CellRow {
  words: Uint32Array;
  /** The text of a cell for which `isCluster` holds. */
  cluster(column: number): string;
}

export type CellColor = { kind: 'palette'; index: number } | { kind: 'rgb'; value: number } | null;

export interface CellStyle {
  foreground: CellColor;
  background: CellColor;
  /** SGR parameters, such as 1 for bold. */
  attributes: number[];
}

const CODE_POINT = 0x1f_ffff;
const CLUSTER = 0x20_0000;
const WIDTH_SHIFT = 22;
const COLOR_MODE_SHIFT = 24;
const RGB_MODE = 3;

/** In the foreground word. */
export const INVERSE = 0x400_0000;

const FOREGROUND_FLAGS = [
  { bit: 0x800_0000, sgr: 1 },
  { bit: 0x1000_0000, sgr: 4 },
  { bit: 0x2000_0000, sgr: 5 },
  { bit: INVERSE, sgr: 7 },
  { bit: 0x4000_0000, sgr: 8 },
  { bit: 0x8000_0000, sgr: 9 },
];

const BACKGROUND_FLAGS = [
  { bit: 0x800_0000, sgr: 2 },
  { bit: 0x400_0000, sgr: 3 },
];

/** The content word of an empty cell. */
export const BLANK_CONTENT = 1 << WIDTH_SHIFT;

/** Columns that a cell covers: 2 for a wide character, and 0 for the cell to its right. */
export function cellWidth(content: number): number {
  return content >>> WIDTH_SHIFT;
}

/** Whether a cell holds several code points, such as a letter and its accent. */
export function isCluster(content: number): boolean {
  return (content & CLUSTER) !== 0;
}

/** 0 for a cell that was never written. */
export function codePoint(content: number): number {
  return content & CODE_POINT;
}

export function cellStyle(foreground: number, background: number): CellStyle {
  const flags = [
    ...FOREGROUND_FLAGS.filter(({ bit }) => foreground & bit),
    ...BACKGROUND_FLAGS.filter(({ bit }) => background & bit),
  ];
  return {
    foreground: cellColor(foreground),
    background: cellColor(background),
    attributes: flags.map(({ sgr }) => sgr),
  };
}

function cellColor(word: number): CellColor {
  const mode = (word >>> COLOR_MODE_SHIFT) & 3;
  if (mode === 0) return null;
  if (mode === RGB_MODE) return { kind: 'rgb', value: word & 0xff_ffff };
  return { kind: 'palette', index: word & 0xff };
}
