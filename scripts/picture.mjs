// Records docs/cockpit.svg: the demo in a real terminal, at the gate where its judges disagree.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import unicode11 from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import pty from 'node-pty';

const SIZE = { cols: 132, rows: 40 };
const CELL = { width: 8.4, height: 17, baseline: 13 };
const PADDING = 10;
const ENBANC = resolve('dist/enbanc.cjs');
/** Fonts draw these a little short or askew, so they are drawn as strokes: to the left, right, top and bottom. */
const STROKES = {
  light: { '─': 'lr', '│': 'tb', '╭': 'rb', '╮': 'lb', '╰': 'rt', '╯': 'lt' },
  heavy: { '━': 'lr', '┃': 'tb', '┏': 'rb', '┓': 'lb', '┗': 'rt', '┛': 'lt' },
};

const home = mkdtempSync(join(tmpdir(), 'enbanc-picture-'));
const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, LANG: 'C.UTF-8', COLORTERM: 'truecolor' };
mkdirSync(join(home, '.config/enbanc'), { recursive: true });
writeFileSync(join(home, '.config/enbanc/config.toml'), 'ui.theme = "dark"\n');
try {
  writeFileSync('docs/cockpit.svg', svgOf(await recordUntil('The gate waits for you')));
} finally {
  execFileSync(process.execPath, [ENBANC, 'stop'], { cwd: home, env });
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
process.exit();

function recordUntil(text) {
  const screen = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
  screen.loadAddon(new unicode11.Unicode11Addon());
  screen.unicode.activeVersion = '11';
  const options = { ...SIZE, cwd: home, env, name: 'xterm-256color' };
  const demo = pty.spawn(process.execPath, [ENBANC, 'demo', '--yes'], options);
  demo.onData((output) => screen.write(output));
  return new Promise((done, fail) => {
    demo.onExit(() => fail(new Error('The demo ended before it came to that gate.')));
    screen.onWriteParsed(() => {
      const lines = Array.from({ length: SIZE.rows }, (_, row) => screen.buffer.active.getLine(row));
      const isThere = lines.some((line) => line.translateToString().includes(text));
      if (isThere && !screen.modes.synchronizedOutputMode) done(lines.map(cellsOf));
    });
  });
}

function cellsOf(line) {
  const hex = (color) => `#${color.toString(16).padStart(6, '0')}`;
  return Array.from({ length: SIZE.cols }, (_, column) => {
    const cell = line.getCell(column);
    const weight = cell.isBold() ? ' font-weight="bold"' : '';
    const style = `fill="${hex(cell.getFgColor())}"${weight}${cell.isDim() ? ' opacity=".6"' : ''}`;
    return {
      column,
      text: cell.getChars(),
      color: hex(cell.getFgColor()),
      ground: hex(cell.getBgColor()),
      style,
    };
  });
}

function svgOf(rows) {
  const [width, height] = [
    Math.round(SIZE.cols * CELL.width) + 2 * PADDING,
    SIZE.rows * CELL.height + 2 * PADDING,
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-size="14" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace">`,
    '<title>The cockpit, paused at a gate where one judge dissents</title>',
    `<rect width="${width}" height="${height}" rx="8" fill="${rows[0][0].ground}"/>`,
    ...rows.flatMap((cells, row) => [...strokesOf(cells, row), ...textsOf(cells, row)]),
    '</svg>\n',
  ].join('\n');
}

/** Every word and sign is placed, so the picture holds in whatever font the reader has. */
function textsOf(cells, row) {
  const words = [];
  for (const { text, column, style } of cells) {
    if (text.trim() === '' || STROKES.light[text] || STROKES.heavy[text]) continue;
    const last = words.at(-1);
    const joins = last?.style === style && last.column + last.text.length === column;
    if (joins && /^[!-~]+$/.test(last.text + text)) last.text += text;
    else words.push({ text, column, style });
  }
  return words.map(({ text, column, style }) => {
    const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    return `<text x="${left(column)}" y="${top(row) + CELL.baseline}" ${style}>${escaped}</text>`;
  });
}

function strokesOf(cells, row) {
  const paths = new Map();
  for (const { text, column, color } of cells) {
    const ways = STROKES.light[text] ?? STROKES.heavy[text] ?? '';
    const ends = {
      l: `h-${CELL.width / 2}`,
      r: `h${CELL.width / 2}`,
      t: `v-${CELL.height / 2}`,
      b: `v${CELL.height / 2}`,
    };
    const centre = `M${left(column + 0.5)} ${top(row + 0.5)}`;
    const pen = `stroke="${color}" stroke-width="${STROKES.heavy[text] ? 2 : 1}"`;
    if (ways) paths.set(pen, (paths.get(pen) ?? '') + [...ways].map((way) => centre + ends[way]).join(''));
  }
  return [...paths].map(([pen, path]) => `<path ${pen} stroke-linecap="square" d="${path}"/>`);
}

function left(column) {
  return Number((PADDING + column * CELL.width).toFixed(1));
}

function top(row) {
  return PADDING + row * CELL.height;
}
