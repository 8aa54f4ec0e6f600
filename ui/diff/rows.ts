import { oneLine } from '../../src/reports/plain.ts';
import { rowStarts } from '../style/width.ts';
import type { DiffDocument, DiffLine } from './document.ts';

/** One row of the screen: a line of the document, or a part of a long one. */
export interface Row {
  line: number;
  from: number;
  to: number;
}

export interface RowLayout {
  width: number;
  /** The columns of a line's number. */
  digits: number;
  rows: Row[];
  /** Each line's first row. */
  firstRows: number[];
}

/** The pointer, a space on either side of the number, and the sign. */
const GUTTER = 4;
/** A finding's bar and mark. */
const FINDING_LEAD = 3;

const layouts = new WeakMap<DiffDocument, RowLayout>();

/** Long lines are wrapped, never cut: what is cut off cannot be reviewed. */
export function layOutRows(document: DiffDocument, width: number): RowLayout {
  const known = layouts.get(document);
  if (known?.width === width) return known;
  const highest = document.lines.reduce(
    (most, line) => (line.kind === 'code' ? Math.max(most, line.code.number, line.code.oldNumber) : most),
    0,
  );
  const layout: RowLayout = { width, digits: Math.max(2, String(highest).length), rows: [], firstRows: [] };
  for (const [index, line] of document.lines.entries()) {
    const text = textOf(line);
    const room = Math.max(8, width - layout.digits - GUTTER - (line.kind === 'finding' ? FINDING_LEAD : 0));
    const isWhole = line.kind === 'file' || line.kind === 'gap' || text.length * 2 <= room;
    const starts = isWhole ? [0] : rowStarts(text, room);
    layout.firstRows.push(layout.rows.length);
    for (const [part, from] of starts.entries())
      layout.rows.push({ line: index, from, to: starts[part + 1] ?? text.length });
  }
  layouts.set(document, layout);
  return layout;
}

/** What a search looks through, and a copy takes. */
export function textOf(line: DiffLine): string {
  switch (line.kind) {
    case 'file':
      return oneLine(line.file.path);
    case 'gap':
      return line.heading;
    case 'code':
      return line.code.text;
    case 'finding':
      return `${line.role}: ${oneLine(line.finding.text, 2000)} [${line.finding.id}]`;
  }
}
