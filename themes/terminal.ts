import type { Theme } from './theme.ts';

/** Uses the terminal's own colours, so it suits a dark background and a light one. */
export const terminalTheme: Theme = {
  palette: { good: 2, bad: 1, attention: 3, accent: 6 },
  glyphs: {
    pass: '✓',
    fail: '✗',
    working: '●',
    quiet: '◌',
    idle: '·',
    paused: '‖',
    frozen: '■',
    warning: '!',
    pointer: '›',
    bar: ['░', '█'],
    spark: [...'▁▂▃▄▅▆▇'],
    box: { topLeft: '╭', topRight: '╮', bottomLeft: '╰', bottomRight: '╯', horizontal: '─', vertical: '│' },
    heavyBox: {
      topLeft: '┏',
      topRight: '┓',
      bottomLeft: '┗',
      bottomRight: '┛',
      horizontal: '━',
      vertical: '┃',
    },
  },
};
