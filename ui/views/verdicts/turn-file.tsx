import { type ReactNode, useMemo } from 'react';
import type { Turn } from '../../../src/engine/state/state.ts';
import type { TurnPart } from '../../../src/host/replay/archive.ts';
import { visible } from '../../../src/reports/plain.ts';
import { Line } from '../../components/line.tsx';
import { List } from '../../components/list.tsx';
import { useRoom } from '../../components/room.tsx';
import { Text } from '../../components/text.tsx';
import { getArchive } from '../../state/run.ts';
import { rowsOf } from '../../style/width.ts';

/** Reading a running turn's output again costs a replay of all of it. */
const REFRESH_MS = 2000;

/** A turn's brief, result or output, character for character. A brief can be megabytes long. */
export function TurnFile({ turn, part }: { turn: Turn; part: TurnPart }): ReactNode {
  const { cols } = useRoom();
  const version =
    turn.state === 'running' && part !== 'brief' ? Math.floor(Date.now() / REFRESH_MS) : turn.state;
  // biome-ignore lint/correctness/useExhaustiveDependencies: the file changes with the version.
  const lines = useMemo(
    () => getArchive().turnPart(turn, part)?.trimEnd().split('\n').map(visible) ?? [],
    [turn.number, part, version],
  );
  const rows = useMemo(() => lines.flatMap((line) => rowsOf(line, cols)), [lines, cols]);
  if (rows.length === 0) return <Text tone="faint">This turn has left no {part}.</Text>;
  return (
    <List length={rows.length} textAt={(row) => rows[row] ?? ''}>
      {(row) => <Line>{rows[row]}</Line>}
    </List>
  );
}
