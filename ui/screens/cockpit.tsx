import { Box } from 'ink';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Cockpit } from '../cockpit/cockpit.ts';
import { bodySize, SMALLEST_SCREEN } from '../cockpit/layout.ts';
import { WindowTitle } from '../paint/regions.tsx';
import { wrap } from '../style/width.ts';
import { DialogBox } from './dialog.tsx';
import { footerLine } from './footer.ts';
import { Lines, LiveLines } from './frame.tsx';
import { headerLine, statusText, windowTitle } from './header.ts';
import { noticeLine } from './notice.ts';
import { PaneArea } from './panes.tsx';
import { pipelineLine } from './pipeline.ts';
import { timelineLine } from './timeline.ts';
import { ViewFrame } from './views/view.tsx';

export function CockpitScreen({ cockpit }: { cockpit: Cockpit }): ReactNode {
  const { size, view, dialog } = useStore(cockpit.store);
  if (size.cols < SMALLEST_SCREEN.cols || size.rows < SMALLEST_SCREEN.rows) {
    const lines = [
      statusText(cockpit.state),
      ...wrap('The terminal is too small for the cockpit.', size.cols),
    ];
    return <Lines lines={lines.slice(0, size.rows)} width={size.cols} />;
  }
  const timeline = cockpit.playback ? [timelineLine(cockpit.playback, size.cols)] : [];
  return (
    <Box flexDirection="column" width={size.cols} height={size.rows + timeline.length}>
      <WindowTitle text={windowTitle(cockpit)} />
      <LiveLines draw={() => [headerLine(cockpit), pipelineLine(cockpit)]} width={size.cols} />
      <Box height={bodySize(size).rows} flexShrink={0}>
        {view ? <ViewFrame cockpit={cockpit} view={view} /> : <PaneArea cockpit={cockpit} />}
      </Box>
      <Lines lines={[noticeLine(cockpit), footerLine(cockpit), ...timeline]} width={size.cols} />
      {dialog && <DialogBox dialog={dialog} screen={size} />}
    </Box>
  );
}
