import type { Emulator } from '../../src/host/screen.ts';
import { type Motion, moved, type Reader, scrolledTo } from '../state/reader.ts';
import { getLiveRun } from '../state/run.ts';
import { copy } from '../state/terminal.ts';
import { getUi, type Selection, type Spot, setUi } from '../state/ui.ts';
import { matchesIn, nextMatching } from '../style/matches.ts';
import { widthOf } from '../style/width.ts';

export function scrollbackReader(): Reader {
  const { focus, selection } = getUi();
  const pane = getLiveRun().pane(focus);
  return {
    move(motion) {
      if (selection) chooseLine(pane, moved(selection.cursor.line, motion, linesOf(pane)));
      else scrollPane(motion);
    },
    find(query, step) {
      const lines = linesOf(pane);
      // What one looks for in a log is most often recent, so the search runs upward.
      const from = selection?.cursor.line ?? lastShown(pane) + 1;
      const line = nextMatching(
        from,
        step === 1 ? -1 : 1,
        lines,
        (each) => matchedColumns(pane, each, query).length > 0,
      );
      if (line !== null) chooseLine(pane, line);
      return line !== null;
    },
    copy() {
      if (selection) copySelection(selection);
      else chooseLine(pane, lastShown(pane));
    },
  };
}

export function scrollPane(motion: Motion): void {
  const { focus, topLine } = getUi();
  const pane = getLiveRun().pane(focus);
  const { oldest, live } = pane.lineRange;
  const line = moved(Math.max(oldest, topLine ?? live), motion, {
    first: oldest,
    last: live,
    page: pane.size.rows,
  });
  setUi({ topLine: line === live ? null : line });
}

export function copySelection(selection: Selection): void {
  const pane = getLiveRun().pane(getUi().focus);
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
  const isAtEnd = getUi().topLine === pane.lineRange.live;
  setUi({ selection: null, search: null, ...(isAtEnd && { topLine: null }) });
  copy(text);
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
function chooseLine(pane: Emulator, line: number): void {
  const { topLine, selection } = getUi();
  setUi({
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

function lastShown(pane: Emulator): number {
  return Math.min(linesOf(pane).last, (getUi().topLine ?? pane.lineRange.live) + pane.size.rows - 1);
}
