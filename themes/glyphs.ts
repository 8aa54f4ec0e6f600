export const glyphs = {
  pass: '✓',
  fail: '✗',
  working: '●',
  quiet: '◌',
  idle: '·',
  paused: '‖',
  frozen: '■',
  warning: '!',
  pointer: '›',
  heartbeat: '♥',
  playing: '▶',
  operator: '◆',
  /** From empty to full. */
  bar: ['░', '█'],
  /** From low to high. */
  spark: [...'▁▂▃▄▅▆▇'],
  box: { topLeft: '╭', topRight: '╮', bottomLeft: '╰', bottomRight: '╯', horizontal: '─', vertical: '│' },
  /** For the pane in focus. */
  heavyBox: {
    topLeft: '┏',
    topRight: '┓',
    bottomLeft: '┗',
    bottomRight: '┛',
    horizontal: '━',
    vertical: '┃',
  },
} as const;

/** Each ASCII character, and all that it stands in for. One cell stays one cell, so no layout changes. */
const STAND_INS = {
  '+': '✓✔╭╮╰╯┌┐└┘├┤┬┴┼',
  '#': '┏┓┗┛┃█■▇',
  x: '✗✘×',
  '*': '●•▆',
  o: '◌○▅',
  '.': '·░▂',
  '=': '━‖▄',
  '-': '─−–—▃',
  '|': '│',
  _: '▁',
  '>': '›→▶≥',
  '<': '‹←≤⏎',
  '^': '↑',
  v: '↓',
  '~': '…♥',
  '@': '◆',
  "'": '’‘',
  '"': '“”',
  ' ': '\u00a0\u2800',
};

export const asciiGlyphs = new Map(
  Object.entries(STAND_INS).flatMap(([ascii, others]) => [...others].map((other) => [other, ascii] as const)),
);
