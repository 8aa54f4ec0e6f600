import ansiStyles from 'ansi-styles';
import { glyphs } from '../../themes/glyphs.ts';
import type { Color, Palette } from '../../themes/theme.ts';
import { look } from './appearance.ts';

export type Tone = (text: string) => string;

export const glyph = glyphs;

const dim = styled('2', '22');

/** Styles for the chrome, in the theme of the moment. The compositor reduces them to what the terminal can show. */
export const tone = {
  good: themed('good'),
  bad: themed('bad'),
  attention: themed('attention'),
  accent: themed('accent'),
  keyword: themed('keyword'),
  string: themed('string'),
  number: themed('number'),
  name: themed('name'),
  faint: themed('muted'),
  strong: styled('1', '22'),
  inverse: styled('7', '27'),
  none: (text: string): string => text,
} satisfies Record<string, Tone>;

export type ToneName = keyof typeof tone;

/** A tick or a cross, in its colour. */
export function mark(passed: boolean): string {
  return passed ? tone.good(glyph.pass) : tone.bad(glyph.fail);
}

export function onBackground(color: Color): Tone {
  return styled(`48;${colorParameters(color)}`, '49');
}

function themed(meaning: keyof Palette): Tone {
  return (text) => {
    const color = look().palette[meaning];
    return color === null ? dim(text) : styled(`38;${colorParameters(color)}`, '39')(text);
  };
}

function colorParameters(color: Color): string {
  return typeof color === 'number' ? `5;${color}` : `2;${ansiStyles.hexToRgb(color).join(';')}`;
}

/** A style inside this one may switch it off, so it is switched on again after each. */
function styled(on: string, off: string): Tone {
  const [start, end] = [`\x1b[${on}m`, `\x1b[${off}m`];
  return (text) => start + text.replaceAll(end, end + start) + end;
}
