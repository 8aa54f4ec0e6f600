import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Size } from '../../src/host/screen.ts';
import { TextCells } from '../paint/regions.tsx';
import { glyph, type Tone, tone } from '../style/tone.ts';
import { clip, exactly, widthOf } from '../style/width.ts';

/** At the left and the right of a frame's top edge. */
export interface Heading {
  title: string;
  status?: string;
}

interface FrameProps {
  size: Size;
  heading(): Heading;
  /** At the right of the bottom edge. */
  note?: string;
  color?: Tone;
  heavy?: boolean;
  children: ReactNode;
}

/** A border with text in its edges, which Ink's own borders cannot hold. */
export function Frame({
  size,
  heading,
  note = '',
  color = tone.faint,
  heavy,
  children,
}: FrameProps): ReactNode {
  const box = heavy ? glyph.heavyBox : glyph.box;
  const inner = { cols: Math.max(0, size.cols - 2), rows: Math.max(0, size.rows - 2) };
  const edge = (left: string, right: string): string => {
    const end = right && ` ${clip(right, inner.cols - 6)} `;
    const start = left && ` ${clip(left, inner.cols - widthOf(end) - 3)} `;
    return start + color(box.horizontal.repeat(Math.max(0, inner.cols - widthOf(start + end)))) + end;
  };
  const top = ({ title, status = '' }: Heading): string =>
    color(box.topLeft) + edge(title, status) + color(box.topRight);
  const side = <Lines lines={Array(inner.rows).fill(color(box.vertical))} width={1} />;
  return (
    <Box flexDirection="column" width={size.cols} height={size.rows} flexShrink={0}>
      <LiveLines draw={() => [top(heading())]} width={size.cols} />
      <Box height={inner.rows}>
        {side}
        <Box width={inner.cols} height={inner.rows}>
          {children}
        </Box>
        {side}
      </Box>
      <Lines lines={[color(box.bottomLeft) + edge('', note) + color(box.bottomRight)]} width={size.cols} />
    </Box>
  );
}

/** Lines of exactly one width, so that they never wrap and always cover what lies beneath. */
export function Lines({ lines, width }: { lines: string[]; width: number }): ReactNode {
  return <TextCells lines={lines.map((line) => exactly(line, width))} width={width} />;
}

/** Lines that may have a clock in them. Between two renders, the compositor draws them again by itself. */
export function LiveLines({ draw, width }: { draw(): string[]; width: number }): ReactNode {
  const redraw = (): string[] => draw().map((line) => exactly(line, width));
  return <TextCells lines={redraw()} redraw={redraw} width={width} />;
}
