import { counted } from '../../../src/base/quantities.ts';
import type { RunState } from '../../../src/engine/state/state.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import type { DiffLine } from '../../diff/document.ts';
import { drawRow, layOutRows, type Row, sizeOf, textOf } from '../../diff/rows.ts';
import type { DiffView } from '../../store.ts';
import { glyph, tone } from '../../style/tone.ts';
import { wrap } from '../../style/width.ts';
import type { ListItem, ViewPage } from './page.ts';

/** Room for a file's name in the narrowest list. */
const LONGEST_PATH = 20;

export function diffPage(state: RunState, view: DiffView, width: number): ViewPage {
  const { document, cursor } = view;
  const subject = state.submissions.get(view.submission ?? '')?.label ?? `iteration ${view.iteration}`;
  const title = `Diff · ${oneLine(subject)}${view.against === null ? '' : ` against iteration ${view.against}`}`;
  if (typeof document === 'string') return { title, rows: wrap(oneLine(document), width) };
  if (document.lines.length === 0) return { title, rows: ['No file has changed.'] };

  const layout = layOutRows(document, width);
  const rowAt = (index: number): Row => layout.rows[index] as Row;
  const isWaived = (id: string): boolean => state.waivers.has(id);
  const changed = document.files.filter(({ remarks }) => !remarks.includes('unchanged'));
  const total = (side: 'added' | 'removed'): number => changed.reduce((sum, file) => sum + file[side], 0);
  return {
    title: `${title} · ${counted(changed.length, 'file')}, +${total('added')} -${total('removed')}`,
    rows: {
      length: layout.rows.length,
      at: (index) =>
        drawRow(document, layout, rowAt(index), { isCursor: rowAt(index).line === cursor, isWaived }),
      textAt(index) {
        const { line, from, to } = rowAt(index);
        return textOf(document.lines[line] as DiffLine).slice(from, to);
      },
    },
  };
}

export function diffList(view: DiffView): ListItem[] {
  const { document } = view;
  if (typeof document === 'string') return [];
  const chosen = document.lines[view.cursor]?.file;
  const cited = new Set(document.raised.map(({ finding }) => finding.file));
  // Getters, since few of ten thousand files are on screen.
  return document.files.map((file, index) => ({
    get label() {
      return shortPath(oneLine(file.path));
    },
    get note() {
      return `${cited.has(file.path) ? `${tone.attention(glyph.warning)} ` : ''}${sizeOf(file)}`;
    },
    isChosen: file === chosen,
    view: () => ({ ...view, cursor: document.fileLines[index] ?? 0 }),
  }));
}

/** For a hunk that comes as text, as in a question. */
export function styleDiffLine(line: string): string {
  if (line.startsWith('@@')) return tone.accent(line);
  if (line.startsWith('+')) return tone.good(line);
  return line.startsWith('-') ? tone.bad(line) : line;
}

/** The name matters more than the folders. */
function shortPath(path: string): string {
  return path.length <= LONGEST_PATH ? path : path.replaceAll(/([^/])[^/]*\//gu, '$1/');
}
