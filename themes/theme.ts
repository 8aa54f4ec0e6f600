/** An index into the terminal's 256 colours, of which the first 16 are the user's own. */
export type Color = number;

/** What each colour means. No state is told by colour alone: a glyph or a word always goes with it. */
export interface Palette {
  good: Color;
  bad: Color;
  /** Waits for the operator, or deserves a look. */
  attention: Color;
  /** At work, in focus, or a key to press. */
  accent: Color;
}

export interface Glyphs {
  pass: string;
  fail: string;
  working: string;
  quiet: string;
  idle: string;
  paused: string;
  frozen: string;
  warning: string;
  pointer: string;
  /** From empty to full. */
  bar: [string, string];
  /** From low to high. */
  spark: string[];
  box: Record<'topLeft' | 'topRight' | 'bottomLeft' | 'bottomRight' | 'horizontal' | 'vertical', string>;
  /** For the pane in focus. */
  heavyBox: Glyphs['box'];
}

export interface Theme {
  palette: Palette;
  glyphs: Glyphs;
}
