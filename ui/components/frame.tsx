import { Box } from 'ink';
import type { ReactNode } from 'react';
import { glyph, type ToneName, tone } from '../style/tone.ts';
import { clip, widthOf } from '../style/width.ts';
import { Block } from './block.tsx';
import { Room } from './room.tsx';
import { hasLive, styled } from './text.tsx';

interface FrameProps {
  width: number;
  /** The most rows that it takes. It takes them all, unless it `shrinks` to its children. */
  height: number;
  shrinks?: boolean;
  /** At the left and the right of the top edge, and at the right of the bottom edge. */
  title: ReactNode;
  status?: ReactNode;
  note?: ReactNode;
  tone?: ToneName;
  heavy?: boolean;
  /** Empty columns inside its right edge. The left edge always has one. */
  rightMargin?: number;
  children: ReactNode;
}

/** A border with text in its edges, which Ink's own borders cannot hold. */
export function Frame(props: FrameProps): ReactNode {
  const { width, height, shrinks, title, status, note, heavy, rightMargin = 1, children } = props;
  const color = tone[props.tone ?? 'faint'];
  const box = heavy ? glyph.heavyBox : glyph.box;
  const inside = { cols: Math.max(0, width - 3 - rightMargin), rows: Math.max(0, height - 2) };
  const edge = (left: string, right: string): string => {
    const end = right && ` ${clip(right, width - 8)} `;
    const start = left && ` ${clip(left, width - widthOf(end) - 5)} `;
    return start + color(box.horizontal.repeat(Math.max(0, width - 2 - widthOf(start + end)))) + end;
  };
  const side = <Block width={1} line={() => color(box.vertical)} />;
  return (
    <Box flexDirection="column" width={width} flexShrink={0}>
      <Block
        height={1}
        isLive={hasLive([title, status])}
        line={() => color(box.topLeft) + edge(styled(title), styled(status)) + color(box.topRight)}
      />
      <Box height={shrinks ? undefined : inside.rows} flexShrink={0}>
        {side}
        <Box flexDirection="column" width={inside.cols} marginLeft={1} marginRight={rightMargin}>
          <Room {...inside}>{children}</Room>
        </Box>
        {side}
      </Box>
      <Block
        height={1}
        isLive={hasLive(note)}
        line={() => color(box.bottomLeft) + edge('', styled(note)) + color(box.bottomRight)}
      />
    </Box>
  );
}
