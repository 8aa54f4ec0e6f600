import type { DOMElement } from 'ink';
import { type RefObject, useLayoutEffect, useRef } from 'react';
import { rectOf } from '../paint/placement.ts';
import { useClick, useReader } from '../state/mounted.ts';
import { type Motion, moved, scrolledTo } from '../state/reader.ts';
import { copy } from '../state/terminal.ts';
import { getUi, setUi } from '../state/ui.ts';
import { matchesIn, nextMatching } from '../style/matches.ts';

/** After a jump, what follows the chosen row should show too. */
const ROWS_BELOW = 3;

/** The rows of a list or a page. They are asked for after the layout. */
export interface Content {
  length(): number;
  textAt(row: number): string;
  /** What the arrows move through, as opposed to scrolling. */
  cursor?: Cursor;
  stops?(): Stop[];
  /** How many rows stand above the cursor after a jump. By default, it scrolls only if it must. */
  lead?: number;
}

export interface Cursor {
  row: number;
  /** The first row of the item at a row, and the row after its last. */
  spanOf(row: number): [start: number, end: number];
  moveTo(row: number): void;
}

/** A place on a page that can be chosen. */
export interface Stop {
  row: number;
  isChosen: boolean;
  choose(): void;
}

/** The rows that are on screen. */
interface Window {
  first: number;
  room: number;
  length: number;
}

/** Has the keys and the mouse scroll, search and copy the content of a box, and keeps what is chosen on screen. */
export function useViewport(element: RefObject<DOMElement | null>, content: Content): void {
  const { cursor, stops, lead } = content;
  /** The chosen row, as of the last time that it was put on screen. */
  const revealed = useRef<number>(undefined);
  const windowOf = (): Window => {
    const [length, room] = [content.length(), rectOf(element.current).rows];
    return { first: Math.max(0, Math.min(getUi().scroll, length - room)), room, length };
  };
  const chosenRow = (): number | undefined => cursor?.row ?? stops?.().find(({ isChosen }) => isChosen)?.row;
  const moveCursor = (row: number): void => {
    revealed.current = cursor?.spanOf(row)[0];
    if (revealed.current !== undefined) cursor?.moveTo(revealed.current);
  };
  const chooseStop = (stop: Stop): void => {
    revealed.current = stop.row;
    stop.choose();
  };
  const scroll = (motion: Motion): void => {
    const { first, room, length } = windowOf();
    const next = moved(first, motion, { first: 0, last: Math.max(0, length - room), page: room });
    setUi({ scroll: next });
    if (cursor) moveCursor(Math.max(next, Math.min(next + room - 1, cursor.row)));
  };

  useLayoutEffect(() => {
    const [row, shown] = [chosenRow(), windowOf()];
    const first =
      row === undefined || row === revealed.current ? shown.first : firstToReveal(row, shown, lead);
    revealed.current = row;
    if (first !== getUi().scroll) setUi({ scroll: first });
  });

  useClick({
    rect: () => rectOf(element.current),
    onClick(offset) {
      const { first, length } = windowOf();
      const stop = stops?.().findLast(({ row }) => row <= first + offset);
      if (stop) chooseStop(stop);
      else if (cursor && first + offset < length) moveCursor(first + offset);
    },
  });

  useReader({
    scroll,
    move(motion) {
      const shown = windowOf();
      const stop = stops && stopAfter(stops(), motion, shown);
      const row = cursor && shown.length > 0 ? cursorAfter(cursor, motion, shown) : null;
      if (stop) chooseStop(stop);
      else if (row === null) scroll(motion);
      else {
        setUi({ scroll: scrolledTo(row, shown.first, shown.room) });
        moveCursor(row);
      }
    },
    find(query, step) {
      const { search } = getUi();
      const { first, room, length } = windowOf();
      const from = search?.row ?? cursor?.row ?? first - 1;
      const row = nextMatching(from, step, { first: 0, last: length - 1 }, (each) =>
        beginsMatch(content, each, query),
      );
      if (row === null) return false;
      const isShown = row >= first && row < first + room;
      setUi({
        scroll: isShown ? first : Math.max(0, row - Math.floor(room / 3)),
        search: search && { ...search, row },
      });
      if (cursor) moveCursor(row);
      return true;
    },
    copy() {
      const [start, end] = cursor && content.length() > 0 ? cursor.spanOf(cursor.row) : [0, content.length()];
      copy(
        Array.from({ length: end - start }, (_, offset) => content.textAt(start + offset).trimEnd()).join(
          '\n',
        ),
      );
    },
    position() {
      const { first, room, length } = windowOf();
      return length > room ? `${first + 1}-${first + room} of ${length}` : '';
    },
  });
}

function firstToReveal(row: number, { first, room, length }: Window, lead?: number): number {
  const isShown = lead === undefined && row >= first && row < first + room - ROWS_BELOW;
  return isShown ? first : Math.max(0, Math.min(length - room, row - (lead ?? Math.floor(room / 3))));
}

/** The row to which a key takes the cursor. Null where it is to scroll. */
function cursorAfter(
  { row, spanOf }: Cursor,
  motion: Motion,
  { first, room, length }: Window,
): number | null {
  const [start, end] = spanOf(row);
  const distance = 'rows' in motion ? motion.rows : motion.pages;
  const isAtEnd = distance < 0 ? first === 0 : first + room >= length;
  if ('pages' in motion && !isAtEnd) return null;
  if ('pages' in motion || !Number.isFinite(distance)) return distance < 0 ? 0 : length - 1;
  // An item that does not fit on the screen is read to its end before the cursor leaves it.
  if (distance > 0 ? end > first + room : start < first) return null;
  return spanOf(Math.max(0, Math.min(length - 1, distance > 0 ? end : start - 1)))[0];
}

/** An arrow goes to the next stop if that is on screen, so that a long one can still be read to its end. */
function stopAfter(stops: Stop[], motion: Motion, { first, room }: Window): Stop | undefined {
  if (!('rows' in motion) || Math.abs(motion.rows) !== 1) return undefined;
  const stop = stops[stops.findIndex(({ isChosen }) => isChosen) + motion.rows];
  return stop && stop.row >= first && stop.row < first + room ? stop : undefined;
}

/** A phrase may go on in the next row, after a break at a space or inside a word. */
function beginsMatch({ length, textAt }: Content, row: number, query: string): boolean {
  const text = textAt(row);
  const next =
    row + 1 < length()
      ? textAt(row + 1)
          .trimStart()
          .slice(0, query.length)
      : '';
  return [text + next, `${text.trimEnd()} ${next}`].some(
    (joined) => (matchesIn(joined, query)[0] ?? Infinity) < text.length,
  );
}
