import ansiStyles from 'ansi-styles';
import { type CellColor, cellStyle } from '../../src/host/screen.ts';

const FOREGROUND = 30;
const BACKGROUND = 40;

/** The sequence that selects a cell's style, with its colours reduced to what the terminal has. */
export function sgr(foregroundWord: number, backgroundWord: number, colorDepth: number): string {
  const { attributes, foreground, background } = cellStyle(foregroundWord, backgroundWord);
  const colors = [
    colorCode(foreground, FOREGROUND, colorDepth),
    colorCode(background, BACKGROUND, colorDepth),
  ];
  return `\x1b[${[0, ...attributes, ...colors.filter(Boolean)].join(';')}m`;
}

function colorCode(color: CellColor, base: number, depth: number): string {
  if (color === null || depth <= 1) return '';
  if (color.kind === 'palette') return paletteCode(color.index, base, depth);
  const rgb = [color.value >> 16, (color.value >> 8) & 0xff, color.value & 0xff] as const;
  return depth >= 24
    ? `${base + 8};2;${rgb.join(';')}`
    : paletteCode(ansiStyles.rgbToAnsi256(...rgb), base, depth);
}

function paletteCode(index: number, base: number, depth: number): string {
  if (index >= 16 && depth >= 8) return `${base + 8};5;${index}`;
  return String(ansiStyles.ansi256ToAnsi(index) - FOREGROUND + base);
}
