import type { Board, Count, Mark } from '../../src/engine/board.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { glyph, tone } from '../style/tone.ts';
import { exactly, paragraphs, widthOf, wrap } from '../style/width.ts';

const NARROWEST_CELL = 4;

/** A protocol's own account of where it stands: its counts, then its tables. */
export function boardLines({ counts, tables }: Board, width: number): string[] {
  const filled = tables.filter(({ rows }) => rows.length > 0);
  return paragraphs([countLines(counts, width), ...filled.map((table) => tableLines(table, width))]);
}

/** `strikes 1 of 3`. */
export function countText({ name, value, limit }: Count): string {
  return `${oneLine(name)} ${value}${limit === null ? '' : ` of ${limit}`}`;
}

/** A count is never torn from its name. */
function countLines(counts: Count[], width: number): string[] {
  const separator = tone.faint(` ${glyph.idle} `);
  const lines: string[] = [];
  for (const text of counts.map(countText)) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(last + separator + text) <= width)
      lines.splice(-1, 1, last + separator + text);
    else lines.push(text);
  }
  return lines;
}

function tableLines({ title, columns = [], rows }: Board['tables'][number], width: number): string[] {
  const heading = [
    tone.strong(oneLine(title).toUpperCase()),
    ...columns.map((name) => tone.faint(oneLine(name))),
  ];
  if (columns.length === 0 && rows.every(({ cells }) => cells.length === 1)) {
    return [
      ...heading,
      ...rows.flatMap(({ mark, cells }) => wrap(oneLine(cells.join('')), width, `${sign(mark)} `)),
    ];
  }
  const body = rows.map(({ mark, cells }) =>
    cells.map((cell, index) => (index === 0 ? `${sign(mark)} ${oneLine(cell)}` : oneLine(cell))),
  );
  const grid = columns.length > 0 ? [heading, ...body] : body;
  const widths = columnWidths(grid, width);
  const lines = grid.map((cells) => cells.map((cell, index) => exactly(cell, widths[index] ?? 0)).join(' '));
  return columns.length > 0 ? lines : [...heading, ...lines];
}

/** The widest column gives way first. */
function columnWidths(grid: string[][], width: number): number[] {
  const count = Math.max(...grid.map(({ length }) => length));
  const widths = Array.from({ length: count }, (_, index) =>
    Math.min(width, Math.max(...grid.map((cells) => widthOf(cells[index] ?? '')))),
  );
  for (let excess = widths.reduce((sum, each) => sum + each + 1, -1) - width; excess > 0; excess--) {
    const widest = Math.max(...widths);
    if (widest <= NARROWEST_CELL) break;
    widths[widths.lastIndexOf(widest)] = widest - 1;
  }
  return widths;
}

function sign(mark: Mark): string {
  const signs = {
    good: tone.good(glyph.pass),
    bad: tone.bad(glyph.fail),
    busy: tone.accent(glyph.working),
    warning: tone.attention(glyph.warning),
    idle: tone.faint(glyph.idle),
  };
  return signs[mark];
}
