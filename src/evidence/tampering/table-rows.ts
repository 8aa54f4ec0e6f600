import { type Alarm, counted, type Edit } from './alarm.ts';
import { hasTestName } from './languages.ts';
import { essence } from './source.ts';

/** A line that is one item of a list, with values of its own: `("1h", 3600),` or `{ input: 0, is: 0 },`. */
const ROW = /^(?=.*(?:["'`].*["'`]|\b\d))\s*(?:[[({]|\w+\.param\().*,.*[\])}],?\s*(?:(?:\/\/|#).*)?$/;

/** The rows that the tables of a test file have lost, where it has fewer than before. Each is often a test of its own. */
export function droppedRows({ before, after }: Edit): Alarm[] {
  if (!before || !after || !hasTestName(before.path)) return [];
  const [old, now] = [rowsOf(before.text), rowsOf(after.text)];
  if (old.length <= now.length) return [];
  const kept = new Set(now.map(({ row }) => row));
  const lost = old.filter(({ row }) => !kept.has(row));
  if (lost.length === 0) return [];
  return [
    {
      kind: 'deleted-test',
      path: before.path,
      summary: `Removes ${counted(Math.min(lost.length, old.length - now.length), 'row')} of a table`,
      evidence: lost.map(({ row }) => row),
      place: { side: 'before', spans: lost.map(({ line }) => ({ first: line, last: line })) },
    },
  ];
}

function rowsOf(text: string): { row: string; line: number }[] {
  return text
    .split('\n')
    .flatMap((line, index) =>
      line.length < 300 && ROW.test(line) ? { row: essence(line), line: index + 1 } : [],
    );
}
