import { Box } from 'ink';
import type { ReactNode } from 'react';
import { oneLine } from '../../../src/reports/plain.ts';
import { Column, useRoom } from '../../components/room.tsx';
import { Text } from '../../components/text.tsx';
import { Overlay } from '../../paint/regions.tsx';
import { useUi } from '../../state/ui.ts';
import { glyph } from '../../style/tone.ts';
import { widthOf } from '../../style/width.ts';

const MOST_ROWS = 5;
/** The two margins, the sign and the space after it. */
const BESIDE_TEXT = 4;

/** A refusal ends with what to do about it. One that the notice's row would cut grows upward, over the panes. */
export function LongRefusal(): ReactNode {
  const { cols, rows } = useRoom();
  const text = useUi(({ toast }) => (toast?.isRefusal ? oneLine(toast.text, 1000) : ''));
  if (widthOf(text) <= cols - BESIDE_TEXT) return null;
  return (
    <Box position="absolute" width={cols} height={rows - 1} alignItems="flex-end">
      <Overlay>
        <Column margin={1}>
          <Text tone="attention" lead={<Text tone="attention">{glyph.warning} </Text>} maxRows={MOST_ROWS}>
            {text}
          </Text>
        </Column>
      </Overlay>
    </Box>
  );
}
