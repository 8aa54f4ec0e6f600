import { Box } from 'ink';
import { createContext, type ReactNode, use, useMemo } from 'react';
import type { Size } from '../../src/host/screen.ts';

const RoomContext = createContext<Size>({ cols: 0, rows: 0 });

/** The most columns and rows that a component has. Text wraps at that width. */
export function useRoom(): Size {
  return use(RoomContext);
}

export function Room({ cols, rows, children }: Size & { children: ReactNode }): ReactNode {
  const size = useMemo(() => ({ cols, rows }), [cols, rows]);
  return <RoomContext value={size}>{children}</RoomContext>;
}

interface ColumnProps {
  /** At most; by default, all the room. */
  width?: number;
  /** By default, that of its children. What does not fit is cut off. */
  height?: number;
  /** Empty columns on its left, and on both sides. */
  indent?: number;
  margin?: number;
  /** Empty rows between its children. A child that renders nothing gets none. */
  gap?: number;
  children: ReactNode;
}

/** Children one below the other, in a width that they can read with `useRoom`. */
export function Column({
  width = Infinity,
  height,
  indent = 0,
  margin = 0,
  gap = 0,
  children,
}: ColumnProps): ReactNode {
  const room = useRoom();
  const cols = Math.max(0, Math.min(width, room.cols) - indent - 2 * margin);
  return (
    <Box
      flexDirection="column"
      flexShrink={0}
      width={cols}
      height={height}
      marginLeft={indent + margin}
      marginRight={margin}
      rowGap={gap}
    >
      <Room cols={cols} rows={height ?? room.rows}>
        {children}
      </Room>
    </Box>
  );
}
