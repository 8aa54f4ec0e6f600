import type { Emulator } from '../../../src/host/screen.ts';
import type { Selection, Spot } from '../../store.ts';
import { widthOf } from '../../style/width.ts';
import type { Cockpit } from '../cockpit.ts';
import { matchesIn, nextMatching } from './matches.ts';
import { type Motion, moved, type Reader, scrolledTo } from './reader.ts';

export function scrollbackReader(cockpit: Cockpit): Reader {
  const { focus, selection } = cockpit.ui;
  const pane = cockpit.run.pane(focus);
  return {
    move(motion) {
      if (selection) chooseLine(cockpit, pane, moved(selection.cursor.line, motion, linesOf(pane)));
      else scrollPane(cockpit, motion);
    },
    find(query, step) {
      const lines = linesOf(pane);
      // What one looks for in a log is most often recent, so the search runs upward.
      const from = selection?.cursor.line ?? lastShown(cockpit, pane) + 1;
      const line = nextMatching(
        from,
        step === 1 ? -1 : 1,
        lines,
        (each) => matchedColumns(pane, each, query).length > 0,
      );
      if (line !== null) chooseLine(cockpit, pane, line);
      return line !== null;
    },
    copy() {
      if (selection) copySelection(cockpit, selection);
      else chooseLine(cockpit, pane, lastShown(cockpit, pane));
    },
  };
}

export function scrollPane(cockpit: Cockpit, motion: Motion): void {
  const { focus, topLine } = cockpit.ui;
  const pane = cockpit.run.pane(focus);
  const { oldest, live } = pane.lineRange;
  const line = moved(Math.max(oldest, topLine ?? live), motion, {
    first: oldest,
    last: live,
    page: pane.size.rows,
  });
  cockpit.set({ topLine: line === live ? null : line });
}

export function copySelection(cockpit: Cockpit, selection: Selection): void {
  const pane = cockpit.run.pane(cockpit.ui.focus);
  const [start, end] = boundsOf(selection);
  let [first, last] = [start.line, end.line];
  // A line that the pane has wrapped is one line.
  while (selection.byLine && first > pane.lineRange.oldest && pane.continues(first - 1)) first--;
  while (selection.byLine && pane.continues(last)) last++;
  let text = '';
  for (let line = first; line <= last; line++) {
    text += pane.textOf(
      line,
      line === start.line ? start.column : 0,
      line === end.line ? end.column : undefined,
    );
    if (line < last && !pane.continues(line)) text += '\n';
  }
  const isAtEnd = cockpit.ui.topLine === pane.lineRange.live;
  cockpit.set({ selection: null, search: null, ...(isAtEnd && { topLine: null }) });
  cockpit.copy(text);
}

/** The columns of a line that the compositor shows in reverse. A match inside the selection is reversed twice. */
export function marksOn(
  pane: Emulator,
  line: number,
  selection: Selection | null,
  query: string,
): [number, number][] {
  const marks = matchedColumns(pane, line, query);
  if (!selection) return marks;
  const [start, end] = boundsOf(selection);
  if (line < start.line || line > end.line) return marks;
  return [...marks, [line === start.line ? start.column : 0, line === end.line ? end.column : Infinity]];
}

/** The pane stands still while lines are chosen. */
function chooseLine(cockpit: Cockpit, pane: Emulator, line: number): void {
  const { topLine, selection } = cockpit.ui;
  cockpit.set({
    selection: { anchor: selection?.anchor ?? null, cursor: { line, column: 0 }, byLine: true },
    topLine: scrolledTo(line, topLine ?? pane.lineRange.live, pane.size.rows),
  });
}

/** From its first cell to the one after its last. */
function boundsOf({ anchor, cursor, byLine }: Selection): [Spot, Spot] {
  const [start = cursor, end = cursor] = [anchor ?? cursor, cursor].sort(
    (first, second) => first.line - second.line || first.column - second.column,
  );
  if (!byLine) return [start, { ...end, column: end.column + 1 }];
  return [
    { ...start, column: 0 },
    { ...end, column: Infinity },
  ];
}

/** Those that begin on this line, although they may go on in the next. */
function matchedColumns(pane: Emulator, line: number, query: string): [number, number][] {
  if (query === '') return [];
  const text = pane.textOf(line);
  const overhang = pane.continues(line) ? pane.textOf(line + 1).slice(0, query.length - 1) : '';
  const columnOf = (offset: number): number => widthOf(text.slice(0, offset));
  return matchesIn(text + overhang, query).map((start) => [columnOf(start), columnOf(start + query.length)]);
}

function linesOf(pane: Emulator): { first: number; last: number; page: number } {
  const { oldest, live } = pane.lineRange;
  let last = live + pane.size.rows - 1;
  while (last > oldest && pane.textOf(last) === '') last--;
  return { first: oldest, last, page: pane.size.rows };
}

function lastShown({ ui }: Cockpit, pane: Emulator): number {
  return Math.min(linesOf(pane).last, (ui.topLine ?? pane.lineRange.live) + pane.size.rows - 1);
}
