import { Box, type DOMElement } from 'ink';
import { Fragment, type ReactNode, useRef } from 'react';
import { useUi } from '../state/ui.ts';
import { Query } from './block.tsx';
import { useRoom } from './room.tsx';
import { type Cursor, useViewport } from './viewport.ts';

interface ListProps {
  length: number;
  /** One row of the screen. It is called only for the rows that show. */
  children(row: number): ReactNode;
  /** What a search looks through, and a copy takes. */
  textAt(row: number): string;
  /** With these, the arrows, a click and a search move a cursor. Without, they scroll. */
  cursor?: number;
  onCursor?(row: number): void;
  /** For items of several rows, which the cursor takes as one. */
  spanOf?: Cursor['spanOf'];
  /** How many rows stand above the cursor after it has been set from outside. */
  lead?: number;
}

/** Rows that fill the rest of a view. Only those on screen are rendered, so there may be any number. */
export function List({
  length,
  children,
  textAt,
  cursor,
  onCursor,
  spanOf = oneRow,
  lead,
}: ListProps): ReactNode {
  const element = useRef<DOMElement>(null);
  const { rows } = useRoom();
  const first = useUi(({ scroll }) => scroll);
  const query = useUi(({ search }) => search?.query ?? '');
  useViewport(element, {
    length: () => length,
    textAt,
    cursor: cursor !== undefined && onCursor ? { row: cursor, moveTo: onCursor, spanOf } : undefined,
    lead,
  });
  const slots = Array.from({ length: Math.max(0, Math.min(rows, length - first)) }, (_, slot) => slot);
  return (
    <Box ref={element} flexGrow={1}>
      <Box position="absolute" flexDirection="column" width="100%">
        <Query value={query}>
          {slots.map((slot) => (
            <Fragment key={slot}>{children(first + slot)}</Fragment>
          ))}
        </Query>
      </Box>
    </Box>
  );
}

function oneRow(row: number): [number, number] {
  return [row, row + 1];
}
