import { Box } from 'ink';
import { Children, type ReactNode } from 'react';
import { glyph, tone } from '../style/tone.ts';
import { Block } from './block.tsx';
import { Column, useRoom } from './room.tsx';

export const DIVIDER_WIDTH = 3;

interface ColumnsProps {
  /** How many columns the room is shared among. By default, as many as there are children. */
  count?: number;
  children: ReactNode;
}

/** Children side by side, in equal widths, with a line between each two. */
export function Columns({ children, count = Children.count(children) }: ColumnsProps): ReactNode {
  const width = Math.floor((useRoom().cols + DIVIDER_WIDTH) / count) - DIVIDER_WIDTH;
  return (
    <Box flexShrink={0}>
      {Children.map(children, (child, index) => (
        <>
          {index > 0 && <Divider />}
          <Column width={width}>{child}</Column>
        </>
      ))}
    </Box>
  );
}

export function Divider(): ReactNode {
  return <Block width={DIVIDER_WIDTH} line={() => tone.faint(` ${glyph.box.vertical}`)} />;
}
