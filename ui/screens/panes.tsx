import { Box } from 'ink';
import { type ReactNode, useMemo } from 'react';
import { seatOf } from '../../src/engine/state/queries.ts';
import { isSameModel } from '../../src/host/roster.ts';
import type { Size } from '../../src/host/screen.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { arrangement } from '../cockpit/arrangement.ts';
import type { Cockpit } from '../cockpit/cockpit.ts';
import { marksOn } from '../cockpit/reading/scrollback.ts';
import { PaneCells } from '../paint/regions.tsx';
import { glyph, tone } from '../style/tone.ts';
import { clip, joinFitting, spread, widthOf } from '../style/width.ts';
import { Frame, type Heading, Lines, LiveLines } from './frame.tsx';
import { roleStatus } from './role-status.ts';
import { scoreboardLines, scoreStrip } from './scoreboard.ts';

/** With less room than this, a title leaves the agent out. */
const SHORTEST_LABEL = 4;

/** The panes, with the scoreboard beside them or its strip below. */
export function PaneArea({ cockpit }: { cockpit: Cockpit }): ReactNode {
  const { grid, normalizeName, panesWidth, scoreboard } = arrangement(cockpit);
  const below = (): string[] =>
    scoreboard
      ? normalizeName.map((role) => foldedLine(cockpit, role, panesWidth))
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
        <LiveLines draw={below} width={panesWidth} />
      </Box>
      {scoreboard && <Lines lines={scoreboardLines(cockpit, scoreboard)} width={scoreboard.cols} />}
    </>
  );
}

function Pane({ cockpit, role, size }: { cockpit: Cockpit; role: string; size: Size }): ReactNode {
  const { ui, run, keymap } = cockpit;
  const pane = run.pane(role);
  const isFocus = role === ui.focus;
  const isTyping = isFocus && ui.typing;
  const topLine = isFocus ? ui.topLine : null;
  const focusColor = isTyping ? tone.attention : tone.accent;
  const scrolledNote =
    topLine === null ? '' : `scrolled back · ${keymap.label(ui.selection ? 'back' : 'bottom')} follows`;
  const note = isTyping ? `typing · ${keymap.label('stop-typing')} leaves` : scrolledNote;
  const [selection, query] = isFocus ? [ui.selection, ui.search?.query ?? ''] : [null, ''];
  const marks = useMemo(
    () => (selection || query ? (line: number) => marksOn(pane, line, selection, query) : undefined),
    [pane, selection, query],
  );
  return (
    <Frame
      size={size}
      heading={() => heading(cockpit, role, size.cols)}
      note={note && tone.attention(note)}
      color={isFocus ? focusColor : tone.faint}
      heavy={isFocus}
    >
      <Box width={1} />
      <PaneCells pane={pane} topLine={topLine} hasCursor={isTyping} marks={marks} />
    </Frame>
  );
}

function heading(cockpit: Cockpit, role: string, width: number): Heading {
  const { sign, words, brief, color } = roleStatus(cockpit.state, role, cockpit.vitals);
  const isRoomy = width >= role.length + widthOf(words) + 13;
  const status = color(`${sign} ${isRoomy ? words : brief}`);
  return { title: title(cockpit, role, width - widthOf(status) - 7), status };
}

function title(cockpit: Cockpit, role: string, width: number): string {
  const number = cockpit.seats.findIndex((seat) => seat.role === role) + 1;
  const name = `${tone.accent(String(number))} ${tone.strong(role)}`;
  const room = width - widthOf(name) - ' · '.length;
  return room < SHORTEST_LABEL ? name : name + tone.faint(' · ') + playerLabel(cockpit, role, room);
}

/** The model that really answered, where the agent says; marked when it is not the one asked for. */
function playerLabel({ state, vitals }: Cockpit, role: string, width: number): string {
  const seat = seatOf(state, role);
  const turn = state.lastTurns.get(role);
  const isCurrent = turn?.state === 'running' || (turn?.agent === seat.agent && turn.model === seat.model);
  const { agent, model: asked } = turn && isCurrent ? turn : seat;
  const served = isCurrent ? (vitals.turns[role]?.servedModel ?? turn?.ended?.servedModel) : null;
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
  const { sign, words, color } = roleStatus(cockpit.state, role, cockpit.vitals);
  return `  ${spread(title(cockpit, role, width - 20), color(`${sign} ${words}`), width - 4)}`;
}

/** Every role on one line, for a screen with room for one pane. Names shrink, and then go, before any role does. */
function roleStrip({ state, seats, ui, vitals }: Cockpit): string {
  const strip = (nameLength: number, hasHeartbeat: boolean): string =>
    seats
      .map(({ role }, index) => {
        const { sign, brief, phase, color } = roleStatus(state, role, vitals);
        const isFocus = role === ui.focus;
        const number = String(index + 1);
        const detail = color(hasHeartbeat && phase === 'working' ? brief : sign);
        if (nameLength === 0) return (isFocus ? tone.inverse(number) : tone.accent(number)) + detail;
        const name = shortName(role, nameLength);
        return `${tone.accent(number)} ${isFocus ? tone.inverse(name) : name} ${detail}`;
      })
      .join('  ');
  const candidates = [strip(Infinity, true), strip(5, true), strip(3, false)];
  return ` ${candidates.find((line) => widthOf(line) < ui.size.cols) ?? strip(0, false)}`;
}

/** `builder-T1` and `builder-T2` differ only at the end. */
function shortName(role: string, length: number): string {
  const [kind = '', ...rest] = role.split('-');
  return role.length <= length
    ? role
    : [kind.slice(0, rest.length > 0 ? length - 2 : length), ...rest.slice(-1)].join('-');
}
