import { Box } from 'ink';
import type { ReactNode } from 'react';
import { Overlay } from '../paint/regions.tsx';
import type { ToneName } from '../style/tone.ts';
import { Frame } from './frame.tsx';
import { useRoom } from './room.tsx';
import { Text } from './text.tsx';

interface PopupProps {
  title: string;
  widest: number;
  tone: ToneName;
  heavy?: boolean;
  children: ReactNode;
}

/** A frame in the middle of the screen, above the panes. It leaves the last row to the footer. */
export function Popup({ title, widest, children, ...border }: PopupProps): ReactNode {
  const { cols, rows } = useRoom();
  return (
    <Box position="absolute" width={cols} height={rows} alignItems="center" justifyContent="center">
      <Overlay>
        <Frame
          width={Math.min(widest, cols)}
          height={rows - 2}
          shrinks
          title={<Text bold>{title}</Text>}
          {...border}
        >
          {children}
        </Frame>
      </Overlay>
    </Box>
  );
}
