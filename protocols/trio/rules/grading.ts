import { blockingIssuesIn } from '../mailbox/criteria.ts';
import { linesOf, proseOf, textOf } from '../mailbox/markdown.ts';
import type { Slice } from '../mailbox/plan.ts';
import type { Fault } from '../mailbox/queue.ts';
import {
  conditionIn,
  isSameCommit,
  parseGrade,
  parseVerdict,
  splitVerdict,
  withPlainHead,
} from '../mailbox/verdict.ts';
import type { Evaluation } from './evaluation.ts';
import { isInterface } from './paths.ts';

const VERDICT_LINE = /^\s*(?:#\s*)?VERDICT\s*:/i;

/** Where a slice's grade may be. `earlier` counts the sections on it that the file held before the turn. */
interface Sources {
  reply: string;
  file: string;
  earlier: number;
}

/** Finds a slice's grade in the reply or in VERDICT.md. A BLOCKED or NEEDS_HUMAN at the top of either comes first. */
export function gradeIn(sources: Sources, slice: string, sha: string): Evaluation | null {
  const { file, earlier } = sources;
  const reply = withPlainHead(sources.reply);
  const stops = [splitVerdict(file).head, splitVerdict(reply).head].flatMap((text) => {
    const { ruling } = parseVerdict(text);
    return ruling?.word === 'BLOCKED' || ruling?.word === 'NEEDS_HUMAN' ? { ruling, text } : [];
  });
  const { ruling } = parseVerdict(reply);
  const grades = [
    ...sectionsOn(reply, slice, sha),
    ...sectionsOn(file, slice, sha).slice(earlier),
    ...(ruling ? [{ ruling, text: asSection(reply) }] : []),
  ];
  // If the grades disagree, ITERATE wins.
  return stops[0] ?? grades.find((grade) => grade.ruling.word === 'ITERATE') ?? grades[0] ?? null;
}

/** The sections that grade one commit of a slice, each without its heading. */
export function sectionsOn(text: string, slice: string, sha: string): Evaluation[] {
  const headings = proseOf(text).flatMap(({ number, text: line }) => {
    const grade = parseGrade(line);
    return grade ? { ...grade, number } : [];
  });
  return headings.flatMap((heading, index) => {
    if (heading.slice !== slice || !isSameCommit(heading.sha, sha)) return [];
    const next = headings[index + 1];
    const body = textOf(linesOf(text).slice(heading.number - 1, next && next.number - 1));
    return { ruling: { word: heading.word, scope: null, paths: [] }, text: asSection(body) };
  });
}

/** The one fault of an ITERATE. With no scope given, it is all that the slice writes. */
export function faultOf(
  { ruling, text }: Evaluation,
  { id, writes }: Slice,
  sha: string,
): Omit<Fault, 'id' | 'status'> {
  const field = (key: string): string | undefined =>
    new RegExp(`^[-*\\s]*${key}\\s*:[ \\t]*(\\S.*)$`, 'im').exec(text)?.[1];
  const written = field('scope')
    ?.replace(/^(scope=)?(local:)?/i, '')
    .split(',');
  const named = ruling.scope === 'design' ? ['design'] : (written ?? ruling.paths);
  const scope =
    named.length > 0 ? named.map((path) => path.trim()) : writes.filter((entry) => !isInterface(entry));
  const firstLine = text.split('\n').find((line) => /^[^#\s]/.test(line));
  return {
    slice: id,
    observed_at: sha,
    scope: scope.some(Boolean) ? scope.filter(Boolean) : ['design'],
    reason: field('reason') ?? blockingIssuesIn(text)[0]?.text ?? firstLine ?? 'the slice did not pass',
  };
}

/** Removes the lines that would be read as the whole work's verdict or as another grade. A condition in such a line is kept. */
function asSection(text: string): string {
  const lines = linesOf(text).flatMap((line) => {
    const condition = conditionIn(line.text);
    if (condition) return { ...line, text: `Condition: ${condition}` };
    return VERDICT_LINE.test(line.text) || parseGrade(line.text) ? [] : line;
  });
  return textOf(lines);
}
