import type { View } from '../../store.ts';

/** Rows that are drawn only when they are on screen. An array is one. */
export interface Rows {
  length: number;
  at(index: number): string | undefined;
  /** What a search looks through, where that is not what is drawn. */
  textAt?(index: number): string;
}

export interface ViewPage {
  title: string;
  /** The part that scrolls. */
  rows: Rows;
  /** These stay at the top, and at the bottom. */
  above?: string[];
  below?: string[];
  /** The first row of each finding that can be chosen. */
  stops?: number[];
}

/** A turn or a file in the list beside a page. */
export interface ListItem {
  label: string;
  /** At the right edge. */
  note: string;
  isChosen: boolean;
  /** The view that shows it. */
  view(): View;
}
