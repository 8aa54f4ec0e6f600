/** Rows, or pages of them. An infinite number of rows leads to either end. */
export type Motion = { rows: number } | { pages: number };

/** What is being read: the pane in focus, or a view. The same keys move in, search and copy from both. */
export interface Reader {
  /** Moves the cursor where there is one, and otherwise scrolls. */
  move(motion: Motion): void;
  /** Goes to the next match of the search, and returns whether there was one. */
  find(query: string, step: 1 | -1): boolean;
  copy(): void;
}

/** The list or page of the view that is open. */
export interface ViewReader extends Reader {
  scroll(motion: Motion): void;
  /** `21-40 of 95`, or nothing when all of it shows. */
  position(): string;
}

export function moved(
  from: number,
  motion: Motion,
  { first, last, page }: { first: number; last: number; page: number },
): number {
  const distance = 'rows' in motion ? motion.rows : motion.pages * Math.max(1, page - 1);
  return Math.max(first, Math.min(last, from + distance));
}

/** The first row to show, as near to the one that is shown as lets `row` be seen. */
export function scrolledTo(row: number, first: number, page: number): number {
  return Math.min(row, Math.max(first, row - page + 1));
}
