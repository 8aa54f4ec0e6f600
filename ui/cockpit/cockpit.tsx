import { Box } from 'ink';
import type { ReactNode } from 'react';
import { oneLine } from '../../src/reports/plain.ts';
import { Column, Room } from '../components/room.tsx';
import { Text } from '../components/text.tsx';
import { ViewTitle } from '../components/view-frame.tsx';
import { getPlayback, ShownTask, useRun } from '../state/run.ts';
import { useUi } from '../state/ui.ts';
import { viewNamed } from '../views/index.ts';
import { DialogBox } from './chrome/dialog-box.tsx';
import { Footer } from './chrome/footer.tsx';
import { Header, RunStatus } from './chrome/header.tsx';
import { LongRefusal } from './chrome/long-refusal.tsx';
import { Notice } from './chrome/notice.tsx';
import { Pipeline } from './chrome/pipeline.tsx';
import { SetUp } from './chrome/set-up.tsx';
import { Timeline } from './chrome/timeline.tsx';
import { bodySize, SMALLEST_SCREEN } from './panes/layout.ts';
import { Panes } from './panes/panes.tsx';

export function Cockpit(): ReactNode {
  const size = useUi((ui) => ui.size);
  // Styles are worked out in the render, so a new theme renders everything.
  useUi((ui) => ui.look);
  const playback = getPlayback();
  const isTooSmall = size.cols < SMALLEST_SCREEN.cols || size.rows < SMALLEST_SCREEN.rows;
  return (
    <Box flexDirection="column" width={size.cols} height={size.rows + (playback ? 1 : 0)}>
      <Room {...size}>
        {isTooSmall ? (
          <ShownTask value={null}>
            <TooSmall />
          </ShownTask>
        ) : (
          <>
            <Column margin={1}>
              <ShownTask value={null}>
                <Header />
              </ShownTask>
              <Pipeline />
            </Column>
            <Column height={bodySize(size).rows}>
              <Body />
            </Column>
            <Column margin={1}>
              <Notice />
            </Column>
            <Column indent={1}>
              <Footer />
            </Column>
            {playback && <Timeline playback={playback} />}
            <ShownTask value={null}>
              <SetUp />
            </ShownTask>
            <LongRefusal />
            <DialogBox />
          </>
        )}
      </Room>
    </Box>
  );
}

function Body(): ReactNode {
  const view = useUi((ui) => viewNamed(ui.view));
  const task = useUi((ui) => ui.task?.id);
  if (!view) return <Panes />;
  return (
    <ViewTitle value={view.showsOneTask && task ? `${view.title} · ${oneLine(task)}` : view.title}>
      <view.Component />
    </ViewTitle>
  );
}

function TooSmall(): ReactNode {
  const run = useRun();
  return (
    <>
      <Text>
        <RunStatus run={run} />
      </Text>
      <Text wrap>The terminal is too small for the cockpit.</Text>
    </>
  );
}
