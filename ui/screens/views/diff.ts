import { counted } from '../../../src/engine/quantities.ts';
import type { RunState } from '../../../src/engine/state.ts';
import { tone } from '../../style/tone.ts';
import { plain } from '../../text/plain.ts';
import type { ViewPage } from './content.ts';

/** More than any terminal shows of a line. */
const LONGEST_LINE = 1000;

export function diffPage(state: RunState, iteration: number, patch: string[] | null): ViewPage {
  const files = state.iterations[iteration - 1]?.candidate?.files ?? [];
  const total = (side: 'added' | 'removed'): number =>
    files.reduce((sum, file) => sum + (file[side] ?? 0), 0);
  const title = `Diff · iteration ${iteration} · ${counted(files.length, 'file')}, +${total('added')} -${total('removed')}`;
  if (files.length === 0) return { title, lines: ['No file has changed.'] };
  return { title, lines: patch ?? ['Reading…'], style: styleDiffLine };
}

export function styleDiffLine(raw: string): string {
  const line = plain(raw.slice(0, LONGEST_LINE));
  if (line.startsWith('diff ')) return tone.strong(line);
  if (/^(index |--- (a\/|\/dev|")|\+\+\+ (b\/|\/dev|"))/.test(line)) return tone.faint(line);
  if (line.startsWith('@@')) return tone.accent(line);
  if (line.startsWith('+')) return tone.good(line);
  return line.startsWith('-') ? tone.bad(line) : line;
}
