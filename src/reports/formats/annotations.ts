import { counted } from '../../base/quantities.ts';
import { plain } from '../plain.ts';
import type { ReceiptInput } from '../receipt/receipt.ts';
import { type Problem, problemsOf } from './problems.ts';
import { resultOf } from './result.ts';

/** GitHub shows this many annotations of each level for a step, and drops the rest in silence. */
const MOST_OF_A_LEVEL = 10;

/** Workflow commands of GitHub Actions, one a line. */
export function annotations(input: ReceiptInput): string {
  const open = problemsOf(input).filter(({ waiver }) => waiver === null);
  const shown = ['error', 'warning'].flatMap((level) =>
    open.filter((problem) => problem.level === level).slice(0, MOST_OF_A_LEVEL),
  );
  const { word, passed } = resultOf(input);
  const left = open.length - shown.length;
  const notices = [
    ...(passed ? [`The change ${word}.`] : []),
    ...(left > 0 ? [`${counted(left, 'more problem')} did not fit. The SARIF report has them all.`] : []),
  ];
  return [...shown.map(command), ...notices.map((text) => `::notice title=Enbanc::${text}`)].join('\n');
}

function command({ level, file, line, title, text }: Problem): string {
  const properties = Object.entries({ file, line, title }).flatMap(([name, value]) =>
    value === null ? [] : `${name}=${encoded(String(value), /[%\n:,]/g)}`,
  );
  return `::${level} ${properties.join(',')}::${encoded(text, /[%\n]/g)}`;
}

function encoded(text: string, special: RegExp): string {
  return plain(text).replaceAll(special, encodeURIComponent);
}
