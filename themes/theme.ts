/** `#rrggbb`, or an index into the 256 colours, of which the first 16 are the canvas's or the terminal's own. */
export type Color = number | string;

/** What each colour means. No state is told by colour alone: a glyph or a word always goes with it. */
export interface Palette {
  good: Color;
  bad: Color;
  /** Waits for the operator, or deserves a look. */
  attention: Color;
  /** At work, in focus, or a key to press. */
  accent: Color;
  /** Null is the terminal's faint text. */
  muted: Color | null;
  /** In highlighted code. */
  keyword: Color;
  string: Color;
  number: Color;
  name: Color;
  /** Backgrounds of a diff's lines. Without them, the lines are drawn in `good` and `bad`. */
  added: Color | null;
  removed: Color | null;
}

/** What a theme paints in place of the terminal's own colours, in the panes too. */
export interface Canvas {
  foreground: Color;
  background: Color;
  /** Black, red, green, yellow, blue, magenta, cyan and white, then their bright forms. */
  ansi: Color[];
}

export interface Theme {
  name: string;
  description: string;
  palette: Palette;
  /** What differs on a terminal with 16 colours. */
  basic?: Partial<Palette>;
  canvas: Canvas | null;
}
