import { stripVTControlCharacters } from 'node:util';
import { citeFinding } from '../../../src/engine/findings/ledger.ts';
import { layOutRows, textOf } from '../../diff/rows.ts';
import { type ViewContent, viewContent } from '../../screens/views/content.ts';
import { turnOf } from '../../screens/views/inspector.ts';
import type { DiffView, InspectorView, View } from '../../store.ts';
import type { Cockpit } from '../cockpit.ts';
import { chosenFinding } from '../inspection.ts';
import { matchesIn, nextMatching } from './matches.ts';
import { type Motion, moved, type Reader, scrolledTo } from './reader.ts';

export function viewReader(cockpit: Cockpit, view: View): Reader {
  const content = viewContent(cockpit, view);
  const { rows, room, first } = content;
  return {
    move(motion) {
      if (view.kind === 'diff') moveCursor(cockpit, view, content, motion);
      else if (view.kind !== 'verdicts' || !stepToFinding(cockpit, view, content, motion))
        scrollView(cockpit, view, motion);
    },
    find(query, step) {
      const { search } = cockpit.ui;
      const from = search?.row ?? (view.kind === 'diff' ? rowOf(view, content) : first - 1);
      const isMatch = (index: number): boolean => beginsMatch(content, index, query);
      const row = nextMatching(from, step, { first: 0, last: rows.length - 1 }, isMatch);
      if (row === null) return false;
      const scroll = row >= first && row < first + room ? first : Math.max(0, row - Math.floor(room / 3));
      cockpit.set({ view: { ...atRow(view, content, row), scroll }, search: search && { ...search, row } });
      return true;
    },
    copy: () => cockpit.copy(chosenText(cockpit, view, content)),
  };
}

export function scrollView(cockpit: Cockpit, view: View, motion: Motion): void {
  const content = viewContent(cockpit, view);
  const { rows, room, first } = content;
  const scroll = moved(first, motion, { first: 0, last: Math.max(0, rows.length - room), page: room });
  const row = view.kind === 'diff' ? Math.max(scroll, Math.min(scroll + room - 1, rowOf(view, content))) : 0;
  cockpit.set({ view: { ...atRow(view, content, row), scroll } });
}

/** Shows a view with what is chosen in it on screen: `lead` rows from the top, if it is not there already. */
export function reveal(cockpit: Cockpit, view: View, lead?: number): void {
  const content = viewContent(cockpit, view);
  const { first, room, stops } = content;
  const row =
    view.kind === 'diff'
      ? rowOf(view, content)
      : view.kind === 'verdicts'
        ? stops?.[view.finding]
        : undefined;
  const isSeen = row === undefined || (lead === undefined && row >= first && row < first + room - 3);
  cockpit.set({
    view: { ...view, scroll: isSeen ? first : Math.max(0, row - (lead ?? Math.floor(room / 3))) },
  });
}

/** A diff with its cursor on a row. Other views have none. */
export function atRow(view: View, { width }: ViewContent, row: number): View {
  if (view.kind !== 'diff' || typeof view.document === 'string') return view;
  return { ...view, cursor: layOutRows(view.document, width).rows[row]?.line ?? view.cursor };
}

function moveCursor(cockpit: Cockpit, view: DiffView, content: ViewContent, motion: Motion): void {
  if (typeof view.document === 'string') return;
  const { rows, room, first } = content;
  const isAtEnd = 'pages' in motion && (motion.pages < 0 ? first === 0 : first + room >= rows.length);
  if ('pages' in motion && !isAtEnd) {
    scrollView(cockpit, view, motion);
    return;
  }
  const { firstRows } = layOutRows(view.document, content.width);
  const [start, end] = [firstRows[view.cursor] ?? 0, firstRows[view.cursor + 1] ?? rows.length];
  // A line that does not fit on the screen is read to its end before the cursor leaves it.
  const isCutOff = 'rows' in motion && (motion.rows > 0 ? end > first + room : start < first);
  if (isCutOff || ('rows' in motion && motion.rows === Infinity && first + room < rows.length)) {
    scrollView(
      cockpit,
      'rows' in motion && motion.rows === Infinity ? { ...view, cursor: firstRows.length - 1 } : view,
      motion,
    );
    return;
  }
  const cursor = moved(view.cursor, motion, { first: 0, last: view.document.lines.length - 1, page: room });
  cockpit.set({
    view: { ...view, cursor, scroll: scrolledTo(rowOf({ ...view, cursor }, content), first, room) },
  });
}

/** An arrow goes to the next finding if that is on screen, so that a long one can still be read to its end. */
function stepToFinding(
  cockpit: Cockpit,
  view: InspectorView,
  { stops = [], first, room }: ViewContent,
  motion: Motion,
): boolean {
  if (!('rows' in motion) || Math.abs(motion.rows) !== 1) return false;
  const finding = view.finding + motion.rows;
  const row = stops[finding];
  if (row === undefined || row < first || row >= first + room) return false;
  cockpit.set({ view: { ...view, finding } });
  return true;
}

function rowOf({ document, cursor }: DiffView, { width }: ViewContent): number {
  return typeof document === 'string' ? 0 : (layOutRows(document, width).firstRows[cursor] ?? 0);
}

function chosenText(cockpit: Cockpit, view: View, content: ViewContent): string {
  const finding = chosenFinding(cockpit.state, view);
  if (view.kind === 'diff') {
    const line = typeof view.document === 'string' ? undefined : view.document.lines[view.cursor];
    return line?.kind === 'code' ? line.code.raw : line ? textOf(line) : '';
  }
  if (finding) return citeFinding(finding);
  const turn = view.kind === 'verdicts' ? turnOf(cockpit.state, view) : undefined;
  if (turn && view.kind === 'verdicts' && view.part !== 'reasoning')
    return cockpit.archive.turnPart(turn, view.part) ?? '';
  if (view.kind === 'reports') return [...cockpit.state.reports.values()].at(-1) ?? '';
  return Array.from({ length: content.rows.length }, (_, index) => textAt(content, index).trimEnd()).join(
    '\n',
  );
}

/** A phrase may go on in the next row, after a break at a space or inside a word. */
function beginsMatch(content: ViewContent, index: number, query: string): boolean {
  const text = textAt(content, index);
  const next =
    index + 1 < content.rows.length
      ? textAt(content, index + 1)
          .trimStart()
          .slice(0, query.length)
      : '';
  return [text + next, `${text.trimEnd()} ${next}`].some(
    (joined) => (matchesIn(joined, query)[0] ?? Infinity) < text.length,
  );
}

function textAt({ rows }: ViewContent, index: number): string {
  return rows.textAt?.(index) ?? stripVTControlCharacters(rows.at(index) ?? '');
}
