import type { ReactNode } from 'react';
import { formatDuration } from '../../../src/base/quantities.ts';
import type { Event } from '../../../src/engine/journal/events.ts';
import type { Playback } from '../../../src/host/replay/playback.ts';
import { useRoom } from '../../components/room.tsx';
import { Text } from '../../components/text.tsx';
import { useRun } from '../../state/run.ts';
import { glyph, mark, tone } from '../../style/tone.ts';

/** Before the bar: whether it plays, and its speed. After it: two durations. */
const LEAD = 9;
const TAIL = 17;
/** In a queue, the end of a task is marked as a gate is. */
const ENDS: Event['type'][] = ['gate.decided', 'task.passed', 'task.failed'];

/** The whole run on one line, with its gates, questions and the operator's actions. */
export function Timeline({ playback }: { playback: Playback }): ReactNode {
  const { cols } = useRoom();
  // A playback moves as its run does.
  useRun();
  const { positionMs, lengthMs, speed, isPlaying } = playback;
  return (
    <Text>
      <Text tone="accent" width={LEAD}>{` ${isPlaying ? glyph.playing : glyph.paused} ${speed}×`}</Text>
      {barOf(playback, barCells(cols))} {formatDuration(positionMs)} / {formatDuration(lengthMs)}
    </Text>
  );
}

/** How far into the run a column of that line is, from 0 to 1. */
export function timelineFraction(width: number, column: number): number {
  return Math.max(0, Math.min(1, (column - LEAD) / (barCells(width) - 1)));
}

function barOf({ positionMs, lengthMs, landmarks }: Playback, cells: number): string {
  const cellOf = (ms: number): number => Math.round((ms / Math.max(1, lengthMs)) * (cells - 1));
  const head = cellOf(positionMs);
  const bar = Array.from({ length: cells }, (_, cell) =>
    cell < head ? tone.accent(glyph.heavyBox.horizontal) : tone.faint(glyph.box.horizontal),
  );
  // A gate is drawn last, over whatever led to it.
  for (const isGate of [false, true]) {
    for (const { ms, event } of landmarks) {
      const sign = ENDS.includes(event.type) === isGate && signOf(event);
      if (sign) bar[cellOf(ms)] = sign;
    }
  }
  bar[head] = tone.strong(glyph.working);
  return bar.join('');
}

function barCells(width: number): number {
  return Math.max(2, width - LEAD - TAIL);
}

function signOf(event: Event): string | null {
  if (event.type === 'gate.decided') return mark(event.passed);
  if (ENDS.includes(event.type)) return mark(event.type === 'task.passed');
  if (event.type === 'question.asked') return tone.attention(glyph.warning);
  return event.type.startsWith('operator.') || event.type === 'question.answered'
    ? tone.attention(glyph.operator)
    : null;
}
