import { oneLine } from '../../src/reports/plain.ts';
import { look } from '../style/appearance.ts';
import { glyph, onBackground, tone } from '../style/tone.ts';
import { exactly, rowStarts, spread } from '../style/width.ts';
import type { DiffDocument, DiffLine } from './document.ts';
import type { Token } from './highlight.ts';
import type { FilePatch } from './patch.ts';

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

export function drawRow(
  document: DiffDocument,
  { width, digits }: RowLayout,
  row: Row,
  { isCursor, isWaived }: { isCursor: boolean; isWaived(id: string): boolean },
): string {
  const line = document.lines[row.line] as DiffLine;
  const pointer = isCursor && row.from === 0 ? tone.accent(tone.strong(glyph.pointer)) : ' ';
  const margin = `${pointer}${' '.repeat(digits + 1)}`;
  if (line.kind === 'file') return pointer + fileHeading(line.file, width - 1);
  if (line.kind === 'gap') return `${pointer}${tone.faint(`${'…'.padStart(digits + 1)}  ${line.heading}`)}`;
  if (line.kind === 'finding') {
    const { id, blocking } = line.finding;
    const [sign, color] = isWaived(id)
      ? ['-', tone.faint]
      : blocking
        ? [glyph.fail, tone.bad]
        : [glyph.warning, tone.attention];
    const lead = `${glyph.heavyBox.vertical} ${row.from === 0 ? sign : ' '}`;
    return `${margin} ${color(`${lead} ${textOf(line).slice(row.from, row.to)}`)}`;
  }

  const { code, block, file } = line;
  const number = row.from === 0 ? String(code.sign === '-' ? code.oldNumber : code.number) : '';
  const gutter = pointer + (isCursor ? tone.inverse : tone.faint)(number.padStart(digits + 1));
  const tokens = cut(document.highlight(file.path, code, block), row);
  const highlighted = tokens.map((token) => tone[token.tone](token.text)).join('');
  if (code.sign === ' ') return `${gutter}  ${highlighted}`;
  const color = code.sign === '+' ? tone.good : tone.bad;
  const tint = look().palette[code.sign === '+' ? 'added' : 'removed'];
  if (tint !== null)
    return `${gutter} ${onBackground(tint)(exactly(color(code.sign) + highlighted, width - digits - 3))}`;
  // With no tint behind it, a removed line that kept its colours would read as code that is there.
  return `${gutter} ${tone.strong(color(code.sign))}${code.sign === '+' ? highlighted : color(code.text.slice(row.from, row.to))}`;
}

export function sizeOf({ added, removed }: Pick<FilePatch, 'added' | 'removed'>): string {
  return [added > 0 && tone.good(`+${added}`), removed > 0 && tone.bad(`-${removed}`)]
    .filter(Boolean)
    .join(' ');
}

function fileHeading(file: FilePatch, width: number): string {
  const remarks = file.remarks.length > 0 ? ` ${tone.faint(oneLine(file.remarks.join(', ')))}` : '';
  const size = sizeOf(file);
  return spread(
    `${tone.strong(oneLine(file.path))}${remarks} `,
    size && ` ${size}`,
    width,
    tone.faint(glyph.box.horizontal),
  );
}

function cut(tokens: Token[], { from, to }: Row): Token[] {
  let start = 0;
  return tokens.flatMap((token) => {
    const text = token.text.slice(Math.max(0, from - start), Math.max(0, to - start));
    start += token.text.length;
    return text === '' ? [] : { ...token, text };
  });
}
