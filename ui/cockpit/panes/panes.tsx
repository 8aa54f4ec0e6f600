import { Box } from 'ink';
import { type ReactNode, useMemo } from 'react';
import type { Size } from '../../../src/host/screen.ts';
import { marksOn } from '../../actions/scrollback.ts';
import { Frame } from '../../components/frame.tsx';
import { Line } from '../../components/line.tsx';
import { Column } from '../../components/room.tsx';
import { Live, styled, Text } from '../../components/text.tsx';
import { PaneCells } from '../../paint/regions.tsx';
import { showsAllTasks } from '../../state/pane-seats.ts';
import { getLiveRun, useRun } from '../../state/run.ts';
import { type UiState, useUi } from '../../state/ui.ts';
import { widthOf } from '../../style/width.ts';
import { arrangement } from './arrangement.ts';
import { RoleStrip, Status, Title } from './roles.tsx';
import { ScoreStrip } from './score-strip.tsx';
import { Scoreboard } from './scoreboard.tsx';
import { TaskBoard } from './task-board.tsx';

/** The panes, with the scoreboard beside them or its strip below. */
export function Panes(): ReactNode {
  const run = useRun();
  const size = useUi((ui) => ui.size);
  const zoomed = useUi((ui) => ui.zoomed);
  const focus = useUi((ui) => ui.focus);
  const { grid, folded, panesWidth, scoreboard, stripRows } = arrangement(run, { size, zoomed, focus });
  const isQueue = showsAllTasks(run);
  return (
    <Box>
      <Column width={panesWidth}>
        {grid.map((row) => (
          <Box key={row[0]?.role} flexShrink={0}>
            {row.map((pane) => (
              <Pane key={pane.role} {...pane} isFocus={pane.role === focus} />
            ))}
          </Box>
        ))}
        <Column margin={2}>
          {folded.map((role) => (
            <Line key={role} right={<Live>{() => <Status run={run} name={role} />}</Live>}>
              <Title run={run} name={role} width={panesWidth - 20} />
            </Line>
          ))}
        </Column>
        {!scoreboard && (
          <Column margin={1} height={stripRows}>
            {isQueue ? (
              <TaskBoard />
            ) : (
              <>
                <RoleStrip />
                <ScoreStrip />
              </>
            )}
          </Column>
        )}
      </Column>
      {scoreboard && (
        <Column width={scoreboard.cols} height={scoreboard.rows} margin={1}>
          {isQueue ? <TaskBoard /> : <Scoreboard />}
        </Column>
      )}
    </Box>
  );
}

function Pane({ role, size, isFocus }: { role: string; size: Size; isFocus: boolean }): ReactNode {
  const run = useRun();
  const isTyping = useUi(({ typing }) => isFocus && typing);
  const topLine = useUi((ui) => (isFocus ? ui.topLine : null));
  const selection = useUi((ui) => (isFocus ? ui.selection : null));
  const query = useUi(({ search }) => (isFocus && search?.query) || '');
  const note = useUi((ui) => isFocus && noteOf(ui));
  const pane = getLiveRun().pane(role);
  const marks = useMemo(
    () => (selection || query ? (line: number) => marksOn(pane, line, selection, query) : undefined),
    [pane, selection, query],
  );
  const status = <Live>{() => <Status run={run} name={role} width={size.cols - role.length - 13} />}</Live>;
  return (
    <Frame
      width={size.cols}
      height={size.rows}
      title={
        <Live>{() => <Title run={run} name={role} width={size.cols - widthOf(styled(status)) - 7} />}</Live>
      }
      status={status}
      note={<Text tone="attention">{note}</Text>}
      tone={isTyping ? 'attention' : isFocus ? 'accent' : 'faint'}
      heavy={isFocus}
      rightMargin={0}
    >
      <PaneCells pane={pane} topLine={topLine} hasCursor={isTyping} marks={marks} />
    </Frame>
  );
}

function noteOf({ typing, topLine, selection, keymap }: UiState): string {
  if (typing) return `typing · ${keymap.label('stop-typing')} leaves`;
  return topLine === null ? '' : `scrolled back · ${keymap.label(selection ? 'back' : 'bottom')} follows`;
}
