import { terminalTheme } from '../../themes/terminal.ts';
import type { Color } from '../../themes/theme.ts';

export type Tone = (text: string) => string;

const { palette, glyphs } = terminalTheme;

export const glyph = glyphs;

/** Styles for the chrome. The compositor reduces them to what the terminal can show. */
export const tone = {
  good: colored(palette.good),
  bad: colored(palette.bad),
  attention: colored(palette.attention),
  accent: colored(palette.accent),
  strong: styled('1', '22'),
  faint: styled('2', '22'),
  inverse: styled('7', '27'),
  none: (text: string): string => text,
} satisfies Record<string, Tone>;

/** A tick or a cross, in its colour. */
export function mark(passed: boolean): string {
  return passed ? tone.good(glyph.pass) : tone.bad(glyph.fail);
}

function colored(color: Color): Tone {
  return styled(`38;5;${color}`, '39');
}

function styled(on: string, off: string): Tone {
  return (text) => `\x1b[${on}m${text}\x1b[${off}m`;
}
