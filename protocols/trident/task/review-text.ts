import { prose } from 'enbanc';
import { DIMENSIONS, dimensionNamed, type Scores, scored } from '../rules/dimensions.ts';
import type { Issue, Verdict } from '../rules/gate.ts';
import { blocks, table } from './markdown.ts';

/** How many issues of one review the task's files list. The journal has them all. */
const MOST_ISSUES = 20;

/** The four-column table of a design review. */
export function feedbackTable({ scores, issues }: Verdict): string {
  const cells = (found: Issue[]): string[] =>
    [true, false].map((isBlocking) =>
      found
        .filter(({ blocking }) => blocking === isBlocking)
        .map(cited)
        .join('<br>'),
    );
  const rowOf = (issue: Issue): string | undefined =>
    scored(scores).find(({ dimension }) => dimension === dimensionNamed(issue.dimension ?? ''))?.name;
  const general = issues.filter((issue) => !rowOf(issue));
  return table([
    ['Dimension', 'Score', 'MUST FIX', 'NICE TO HAVE'],
    ...scored(scores).map(({ dimension, score }) => {
      const { name } = DIMENSIONS[dimension];
      return [name, String(score), ...cells(issues.filter((issue) => rowOf(issue) === name))];
    }),
    ...(general.length > 0 ? [['General', '', ...cells(general)]] : []),
  ]);
}

/** Empty when nothing was scored. */
export function scoreList(scores: Scores): string {
  const rows = scored(scores).map(({ name, score }) => [name, String(score)]);
  return rows.length > 0 ? table([['Dimension', 'Score'], ...rows]) : '';
}

/** A bullet with the issues under it, must-fix first. */
export function issueList(label: string, issues: Issue[], most = MOST_ISSUES): string {
  const lines = issues
    .toSorted((one, other) => Number(other.blocking) - Number(one.blocking))
    .slice(0, most)
    .map((issue) => `  - ${issue.blocking ? 'MUST FIX' : 'NICE TO HAVE'}: ${cited(issue)}`);
  if (issues.length > most) lines.push(`  - and ${issues.length - most} more`);
  return [`- ${label}:${issues.length === 0 ? ' none' : ''}`, ...lines].join('\n');
}

/** A review in full. `word` is its verdict in the phase's own terms. */
export function reviewText(verdict: Verdict, word: string, mostIssues?: number): string {
  const { level, summary, issues, scores } = verdict;
  const lines = prose.bullets([
    `Verdict: ${word}`,
    ...(level === null ? [] : [`Verification Level: ${level}${level === 3 ? ' (scores unverified)' : ''}`]),
    ...(summary ? [`Summary: ${summary}`] : []),
  ]);
  return blocks(`${lines}\n${issueList('Issues', issues, mostIssues)}`, scoreList(scores));
}

export function designWord({ passed }: Verdict): string {
  return passed ? 'READY' : 'ITERATE';
}

export function codeWord({ passed }: Verdict): string {
  return passed ? 'PASS' : 'FAIL';
}

export function cited(issue: Issue): string {
  return prose.oneLine(`${prose.placeOf(issue)} ${issue.text}`);
}
