import type { Turn } from '../../../src/engine/state.ts';
import type { Archive, TurnPart } from '../../../src/host/archive.ts';
import { tone } from '../../style/tone.ts';
import { rowStarts } from '../../style/width.ts';
import { visible } from '../../text/plain.ts';
import type { Rows } from './page.ts';

/** A brief can be megabytes long, and the screen is drawn on every key. */
let last: { archive: Archive; key: string; rows: string[] } | null = null;

/** A turn's brief, result or output, character for character. */
export function turnPartRows(archive: Archive, turn: Turn, part: TurnPart, width: number): Rows {
  const key = [turn.number, turn.state, part, width].join();
  if (last?.archive !== archive || last.key !== key) {
    const text = archive.turnPart(turn, part);
    const rows =
      text === null
        ? []
        : text
            .trimEnd()
            .split('\n')
            .flatMap((line) => folded(visible(line), width));
    last = { archive, key, rows };
  }
  return last.rows.length > 0 ? last.rows : [tone.faint(`This turn has left no ${part}.`)];
}

function folded(line: string, width: number): string[] {
  const starts = rowStarts(line, width);
  return starts.map((start, index) => line.slice(start, starts[index + 1]));
}
