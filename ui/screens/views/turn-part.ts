import type { Turn } from '../../../src/engine/state/state.ts';
import type { Archive, TurnPart } from '../../../src/host/replay/archive.ts';
import { visible } from '../../../src/reports/plain.ts';
import { tone } from '../../style/tone.ts';
import { rowStarts } from '../../style/width.ts';
import type { Rows } from './page.ts';

interface Cached {
  key: string;
  lines: string[];
  width: number;
  rows: string[];
}

/** Reading a running turn's output again costs a replay of all of it. */
const REFRESH_MS = 2000;

/** A brief can be megabytes long, and the screen is drawn on every key. */
const cache = new WeakMap<Archive, Cached>();

/** A turn's brief, result or output, character for character. */
export function turnPartRows(archive: Archive, turn: Turn, part: TurnPart, width: number): Rows {
  const version =
    turn.state === 'running' && part !== 'brief' ? Math.floor(Date.now() / REFRESH_MS) : turn.state;
  const key = [turn.number, part, version].join();
  let known = cache.get(archive);
  if (known?.key !== key) {
    const lines = archive.turnPart(turn, part)?.trimEnd().split('\n').map(visible) ?? [];
    known = { key, lines, width: 0, rows: [] };
  }
  if (known.width !== width)
    known = { ...known, width, rows: known.lines.flatMap((line) => normalizeName(line, width)) };
  cache.set(archive, known);
  return known.rows.length > 0 ? known.rows : [tone.faint(`This turn has left no ${part}.`)];
}

function normalizeName(line: string, width: number): string[] {
  const starts = rowStarts(line, width);
  return starts.map((start, index) => line.slice(start, starts[index + 1]));
}
