import type { ReactNode } from 'react';
import { seatOf } from '../../../src/engine/state/queries.ts';
import type { RunState } from '../../../src/engine/state/state.ts';
import { isSameModel } from '../../../src/host/roster.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { Line } from '../../components/line.tsx';
import { useRoom } from '../../components/room.tsx';
import { Live, styled, Text } from '../../components/text.tsx';
import { roleStatus } from '../../scores/role-status.ts';
import { paneSeats } from '../../state/pane-seats.ts';
import { getVitals, useRun } from '../../state/run.ts';
import { useUi } from '../../state/ui.ts';
import { glyph } from '../../style/tone.ts';
import { clip, joinFitting, widthOf } from '../../style/width.ts';

/** With less room than this, a title leaves the agent out. */
const SHORTEST_LABEL = 4;
/** From the fullest form of the strip to the barest. */
const STRIP_FORMS = [
  { nameLength: Infinity, hasHeartbeat: true },
  { nameLength: 5, hasHeartbeat: true },
  { nameLength: 3, hasHeartbeat: false },
  { nameLength: 0, hasHeartbeat: false },
];

interface RoleProps {
  run: RunState;
  name: string;
  width?: number;
}

/** `2 standard · claude opus`. */
export function Title({ run, name, width = Infinity }: RoleProps): ReactNode {
  const number = String(paneSeats(run).findIndex(({ role }) => role === name) + 1);
  const room = width - widthOf(`${number} ${name} · `);
  return (
    <>
      <Text tone="accent">{number}</Text> <Text bold>{name}</Text>
      {room >= SHORTEST_LABEL && (
        <>
          <Text tone="faint"> · </Text>
          <Player run={run} name={name} width={room} />
        </>
      )}
    </>
  );
}

/** `● working 1m04s ♥ 3s`, or less where its words do not fit. */
export function Status({ run, name, width = Infinity }: RoleProps): ReactNode {
  const { sign, words, brief, tone } = roleStatus(run, name, getVitals());
  return <Text tone={tone}>{`${sign} ${widthOf(words) <= width ? words : brief}`}</Text>;
}

/** Every role on one line, for a screen with room for one pane. Names shrink, and then go, before any role does. */
export function RoleStrip(): ReactNode {
  const run = useRun();
  const focus = useUi((ui) => ui.focus);
  const { cols } = useRoom();
  const strip = ({ nameLength, hasHeartbeat }: (typeof STRIP_FORMS)[number]): ReactNode =>
    paneSeats(run).map(({ role }, index) => {
      const { sign, brief, phase, tone } = roleStatus(run, role, getVitals());
      const isFocus = role === focus;
      return (
        <Text key={role}>
          {index > 0 && '  '}
          <Text tone={isFocus && nameLength === 0 ? 'inverse' : 'accent'}>{index + 1}</Text>
          {nameLength > 0 && (
            <>
              {' '}
              <Text tone={isFocus ? 'inverse' : 'none'}>{shortName(role, nameLength)}</Text>{' '}
            </>
          )}
          <Text tone={tone}>{hasHeartbeat && phase === 'working' ? brief : sign}</Text>
        </Text>
      );
    });
  const fitting = (): string => {
    let text = '';
    for (const form of STRIP_FORMS) {
      text = styled(strip(form));
      if (widthOf(text) <= cols) break;
    }
    return text;
  };
  return (
    <Line>
      <Live>{fitting}</Live>
    </Line>
  );
}

/** The model that really answered, where the agent says; marked when it is not the one asked for. */
function Player({ run, name, width }: Required<RoleProps>): ReactNode {
  const seat = seatOf(run, name);
  const turn = run.lastTurns.get(name);
  const isCurrent = turn?.state === 'running' || (turn?.agent === seat.agent && turn.model === seat.model);
  const { agent, model: asked } = turn && isCurrent ? turn : seat;
  const served = isCurrent ? (getVitals().turns[name]?.servedModel ?? turn?.ended?.servedModel) : null;
  if (asked && served && !isSameModel(asked, served)) {
    return <Text tone="attention">{clip(oneLine(`${glyph.warning} ${served}, not ${asked}`), width)}</Text>;
  }
  const model = oneLine(served ?? asked ?? '');
  const pieces = [
    { text: model.startsWith(agent) ? '' : oneLine(agent), rank: 0 },
    { text: model, rank: 1 },
  ];
  return <Text tone="faint">{joinFitting(pieces, ' ', width)}</Text>;
}

/** `builder-T1` and `builder-T2` differ only at the end. */
function shortName(role: string, length: number): string {
  const [kind = '', ...rest] = role.split('-');
  return role.length <= length
    ? role
    : [kind.slice(0, rest.length > 0 ? length - 2 : length), ...rest.slice(-1)].join('-');
}
