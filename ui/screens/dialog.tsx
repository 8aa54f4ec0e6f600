import type { ReactNode } from 'react';
import type { Size } from '../../src/host/screen.ts';
import { oneLine } from '../../src/reports/plain.ts';
import type { Dialog } from '../dialogs/dialog.ts';
import { dialogLines } from '../dialogs/lines.ts';
import { Overlay } from '../paint/regions.tsx';
import { tone } from '../style/tone.ts';
import { Frame, Lines } from './frame.tsx';

const WIDEST = 76;

export function DialogBox({ dialog, screen }: { dialog: Dialog; screen: Size }): ReactNode {
  const cols = Math.min(WIDEST, screen.cols);
  const lines = dialogLines(dialog, cols - 4, Math.max(1, screen.rows - 4));
  const rows = lines.length + 2;
  return (
    <Overlay
      marginLeft={Math.floor((screen.cols - cols) / 2)}
      marginTop={Math.max(0, Math.floor((screen.rows - rows) / 2))}
    >
      <Frame
        size={{ cols, rows }}
        heading={() => ({ title: tone.strong(oneLine(dialog.title)) })}
        color={tone.accent}
        heavy
      >
        <Lines lines={lines.map((line) => ` ${line}`)} width={cols - 2} />
      </Frame>
    </Overlay>
  );
}
