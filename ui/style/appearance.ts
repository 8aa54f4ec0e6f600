import { defaultTheme } from '../../themes/index.ts';
import type { Canvas, Palette, Theme } from '../../themes/theme.ts';

export interface Appearance {
  theme: Theme;
  /** Bits of colour: 1, 4, 8 or 24. */
  colorDepth: number;
  /** `signs` replaces the glyphs that have a stand-in. `all` also hides any other character, for a terminal without UTF-8. */
  ascii: 'no' | 'signs' | 'all';
}

/** An appearance, with its theme cut down to what the terminal can show. */
export type Look = Appearance & { palette: Palette; canvas: Canvas | null };

/** A process draws for one terminal at a time, so every screen shares this. */
let current = lookOf({ theme: defaultTheme, colorDepth: 24, ascii: 'no' });

export function look(): Look {
  return current;
}

export function setAppearance(changes: Partial<Appearance>): void {
  current = lookOf({ ...current, ...changes });
}

export function lookOf(appearance: Appearance): Look {
  const { palette, basic, canvas } = appearance.theme;
  if (appearance.colorDepth >= 24) return { ...appearance, palette, canvas };
  // The nearest of fewer colours would make both tints the same grey, or drown the text.
  const untinted = { ...palette, added: null, removed: null };
  if (appearance.colorDepth >= 8) return { ...appearance, palette: untinted, canvas };
  const muted = typeof palette.muted === 'number' ? palette.muted : null;
  return { ...appearance, palette: { ...untinted, muted, ...basic }, canvas: null };
}
