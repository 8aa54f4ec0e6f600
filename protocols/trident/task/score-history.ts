import { applicable, DIMENSIONS, type Dimension, dimensionNamed, type Scores } from '../rules/dimensions.ts';
import { table, tableIn } from './markdown.ts';
import type { Design } from './task.ts';

/** Older folders score seven core dimensions. Two of them have since been merged into others. */
const MERGED: Record<string, Dimension> = {
  'algorithmic soundness': 'correctness',
  measurability: 'testability',
};

/** Dimensions against versions. Until v1 is scored, its column stands empty. */
export function scoreTable({ visual, scoreHistory }: Pick<Design, 'visual' | 'scoreHistory'>): string {
  const columns: Design['scoreHistory'] =
    scoreHistory.length > 0 ? scoreHistory : [{ version: 1, scores: {}, verdict: '-' }];
  return table([
    ['Dimension', ...columns.map(({ version }) => `v${version}`)],
    ...applicable(visual).map((dimension) => [
      DIMENSIONS[dimension].name,
      ...columns.map(({ scores }) => String(scores[dimension] ?? '-')),
    ]),
    ['**Verdict**', ...columns.map(({ verdict }) => verdict)],
  ]);
}

export function parseScoreTable(text: string): Design['scoreHistory'] {
  const [head = [], ...rows] = tableIn(text).map((row) => row.map((cell) => cell.replaceAll('*', '')));
  const verdicts = rows.find(([name]) => name?.toLowerCase() === 'verdict');
  return head.flatMap((heading, column) => {
    const version = Number(/^v(\d+)/i.exec(heading)?.[1]);
    const scores = scoresIn(rows, column);
    return version && Object.keys(scores).length > 0
      ? { version, scores, verdict: verdicts?.[column] ?? '-' }
      : [];
  });
}

/** One column of a table whose rows are dimensions. Of two rows that were merged, the lower counts. */
export function scoresIn(rows: string[][], column: number): Scores {
  const scores: Scores = {};
  for (const row of rows) {
    const name = row[0] ?? '';
    const dimension = dimensionNamed(name) ?? MERGED[name.toLowerCase()];
    const score = Number.parseFloat(row[column] ?? '');
    if (dimension && score > 0) scores[dimension] = Math.min(score, scores[dimension] ?? score);
  }
  return scores;
}
