import { Box } from 'ink';
import type { ReactNode } from 'react';
import { seatOf } from '../../src/engine/queries.ts';
import { isSameModel } from '../../src/host/roster.ts';
import type { Size } from '../../src/host/screen.ts';
import type { Cockpit } from '../cockpit/cockpit.ts';
import { layOut } from '../cockpit/layout.ts';
import { PaneCells } from '../paint/regions.tsx';
import { glyph, tone } from '../style/tone.ts';
import { clip, joinFitting, spread, widthOf } from '../style/width.ts';
import { oneLine } from '../text/plain.ts';
import { Frame, Lines } from './frame.tsx';
import { type RoleStatus, roleStatus } from './role-status.ts';
import { scoreboardLines, scoreStrip } from './scoreboard.ts';

/** With less room than this, a title leaves the agent out. */
const SHORTEST_LABEL = 4;
const CLAIM_ON_ROOM: RoleStatus['phase'][] = ['working', 'stuck', 'over'];

/** The panes, with the scoreboard beside them or its strip below. */
export function PaneArea({ cockpit }: { cockpit: Cockpit }): ReactNode {
  const { seats, ui } = cockpit;
  const { grid, folded, panesWidth, scoreboard } = layOut({
    size: ui.size,
    zoomed: ui.zoomed,
    roles: seats.map(({ role }) => role),
    wanted: wantedRoles(cockpit),
    judges: seats.filter(({ part }) => part === 'reviewer').length,
  });
  const below = scoreboard
    ? folded.map((role) => foldedLine(cockpit, role, panesWidth))
    : [roleStrip(cockpit), scoreStrip(cockpit.state, panesWidth)];
  return (
    <>
      <Box flexDirection="column" width={panesWidth} flexShrink={0}>
        {grid.map((row) => (
          <Box key={row[0]?.role} flexShrink={0}>
            {row.map(({ role, size }) => (
              <Pane key={role} cockpit={cockpit} role={role} size={size} />
            ))}
          </Box>
        ))}
        <Lines lines={below} width={panesWidth} />
      </Box>
      {scoreboard && <Lines lines={scoreboardLines(cockpit, scoreboard)} width={scoreboard.cols} />}
    </>
  );
}

function Pane({ cockpit, role, size }: { cockpit: Cockpit; role: string; size: Size }): ReactNode {
  const { state, ui, run } = cockpit;
  const isFocus = role === ui.focus;
  const isTyping = isFocus && ui.typing;
  const topLine = isFocus ? ui.topLine : null;
  const { sign, words, brief, color } = roleStatus(state, role, ui.vitals);
  const isRoomy = size.cols >= role.length + widthOf(words) + 13;
  const status = color(`${sign} ${isRoomy ? words : brief}`);
  const focusColor = isTyping ? tone.attention : tone.accent;
  const scrolledNote = topLine === null ? '' : 'scrolled back · End follows';
  const note = isTyping ? 'typing · Ctrl+] leaves' : scrolledNote;
  return (
    <Frame
      size={size}
      title={title(cockpit, role, size.cols - widthOf(status) - 7)}
      status={status}
      note={note && tone.attention(note)}
      color={isFocus ? focusColor : tone.faint}
      heavy={isFocus}
    >
      <Box width={1} />
      <PaneCells pane={run.pane(role)} topLine={topLine} hasCursor={isTyping} />
    </Frame>
  );
}

/** The focus, then who is at work, then who has had a say in this iteration. */
function wantedRoles({ state, seats, ui }: Cockpit): string[] {
  const inPhase = (phase: RoleStatus['phase']): string[] =>
    seats.map(({ role }) => role).filter((role) => roleStatus(state, role, ui.vitals).phase === phase);
  return [...new Set([ui.focus, ...CLAIM_ON_ROOM.flatMap(inPhase)])];
}

function title(cockpit: Cockpit, role: string, width: number): string {
  const number = cockpit.seats.findIndex((seat) => seat.role === role) + 1;
  const name = `${tone.accent(String(number))} ${tone.strong(role)}`;
  const room = width - widthOf(name) - ' · '.length;
  return room < SHORTEST_LABEL ? name : name + tone.faint(' · ') + playerLabel(cockpit, role, room);
}

/** The model that really answered, where the agent says; marked when it is not the one asked for. */
function playerLabel({ state, ui }: Cockpit, role: string, width: number): string {
  const seat = seatOf(state, role);
  const turn = state.lastTurns.get(role);
  const isCurrent = turn?.state === 'running' || (turn?.agent === seat.agent && turn.model === seat.model);
  const { agent, model: asked } = turn && isCurrent ? turn : seat;
  const served = isCurrent ? (ui.vitals.turns[role]?.servedModel ?? turn?.ended?.servedModel) : null;
  if (asked && served && !isSameModel(asked, served)) {
    return tone.attention(clip(oneLine(`${glyph.warning} ${served}, not ${asked}`), width));
  }
  const model = oneLine(served ?? asked ?? '');
  const pieces = [
    { text: model.startsWith(agent) ? '' : oneLine(agent), rank: 0 },
    { text: model, rank: 1 },
  ];
  return tone.faint(joinFitting(pieces, ' ', width));
}

function foldedLine(cockpit: Cockpit, role: string, width: number): string {
  const { sign, words, color } = roleStatus(cockpit.state, role, cockpit.ui.vitals);
  return `  ${spread(title(cockpit, role, width), color(`${sign} ${words}`), width - 4)}`;
}

/** Every role on one line, for a screen with room for one pane. */
function roleStrip({ state, seats, ui }: Cockpit): string {
  const strip = (detail: (status: RoleStatus) => string, nameLength: number): string =>
    seats
      .map(({ role }, index) => {
        const status = roleStatus(state, role, ui.vitals);
        const name = role.slice(0, nameLength);
        return `${tone.accent(String(index + 1))} ${role === ui.focus ? tone.inverse(name) : name} ${status.color(detail(status))}`;
      })
      .join('  ');
  const withHeartbeat = ({ sign, brief, phase }: RoleStatus): string => (phase === 'working' ? brief : sign);
  const candidates = [strip(withHeartbeat, Infinity), strip(withHeartbeat, 5)];
  return ` ${candidates.find((line) => widthOf(line) < ui.size.cols) ?? strip(({ sign }) => sign, 3)}`;
}
