import ansiStyles from 'ansi-styles';
import type { CellColor } from '../../src/host/screen.ts';
import { asciiGlyphs } from '../../themes/glyphs.ts';
import type { Color } from '../../themes/theme.ts';
import type { Look } from './appearance.ts';

const FOREGROUND = 30;
const BACKGROUND = 40;

/** The SGR parameters of the nearest colour that a terminal can show. Empty for the terminal's own. */
export function colorCode(
  { canvas, colorDepth }: Look,
  layer: 'foreground' | 'background',
  wanted: CellColor,
): string {
  const base = layer === 'foreground' ? FOREGROUND : BACKGROUND;
  const asked = wanted ?? cellColor(canvas?.[layer]);
  const color = (asked?.kind === 'palette' && cellColor(canvas?.ansi[asked.index])) || asked;
  if (color === null || colorDepth <= 1) return '';
  if (color.kind === 'palette') return paletteCode(color.index, base, colorDepth);
  const rgb = [color.value >> 16, (color.value >> 8) & 0xff, color.value & 0xff] as const;
  if (colorDepth >= 24) return `${base + 8};2;${rgb.join(';')}`;
  return paletteCode(colorDepth >= 8 ? nearestOf256(rgb) : ansiStyles.rgbToAnsi256(...rgb), base, colorDepth);
}

/** A character of some width, or what stands in for it where only ASCII is drawn. */
export function drawable({ ascii }: Look, character: string, width: number): string {
  if (ascii === 'no' || (character.length === 1 && character <= '~')) return character;
  return asciiGlyphs.get(character) ?? (ascii === 'all' ? '?'.repeat(width) : character);
}

function cellColor(color: Color | undefined): CellColor {
  if (color === undefined) return null;
  if (typeof color === 'number') return { kind: 'palette', index: color };
  return { kind: 'rgb', value: Number.parseInt(color.slice(1), 16) };
}

function paletteCode(index: number, base: number, depth: number): string {
  if (index >= 16 && depth >= 8) return `${base + 8};5;${index}`;
  return String(ansiStyles.ansi256ToAnsi(index) - FOREGROUND + base);
}

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

/** `ansi-styles` takes the cube's levels to be even and skips the greys, which turns a near black into navy. */
function nearestOf256(rgb: readonly number[]): number {
  const steps = rgb.map((value) => (value < 48 ? 0 : value < 115 ? 1 : Math.floor((value - 35) / 40)));
  const mean = rgb.reduce((sum, value) => sum + value) / 3;
  const grey = Math.max(0, Math.min(23, Math.round((mean - 8) / 10)));
  const distance = (levelOf: (channel: number) => number): number =>
    rgb.reduce((sum, value, channel) => sum + (value - levelOf(channel)) ** 2, 0);
  if (distance(() => 8 + 10 * grey) < distance((channel) => CUBE_LEVELS[steps[channel] ?? 0] ?? 0))
    return 232 + grey;
  return 16 + steps.reduce((index, step) => index * 6 + step);
}
