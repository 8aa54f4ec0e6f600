import { replies } from 'enbanc';
import { linesOf, proseOf, sectionText, textOf } from './markdown.ts';
import { type Problem, quoted } from './problem.ts';

const WORDS = ['SHIP', 'ITERATE', 'NEEDS_HUMAN', 'BLOCKED'] as const;
const HEAD = /^(?:#\s*)?VERDICT\s*:\s*(\w+)(.*)$/i;
const SLICE_HEADING = /^##\s*slice\s+(\S+)\s+@\s*([0-9a-f]{4,64})\s*[—–-]+\s*(SHIP|ITERATE)\b/i;

/** The first line of a verdict, which alone is routed on. */
export interface VerdictLine {
  word: (typeof WORDS)[number];
  scope: 'design' | 'local' | null;
  paths: string[];
}

/** An open-loop slice's grade. */
export interface Grade {
  slice: string;
  sha: string;
  word: 'SHIP' | 'ITERATE';
}

export interface Verdict {
  /** Null when there is none yet, or the first line is malformed. */
  ruling: VerdictLine | null;
  problem: Problem | null;
  attempt: string | null;
  evaluated: string | null;
  commits: string[];
  humanCheck: string;
  grades: Grade[];
}

/** In open-loop mode, a file that opens with a slice's section has no verdict yet. */
export function parseVerdict(text: string, isOpenLoop = false): Verdict {
  const prose = proseOf(text).map((line) => line.text.trim());
  const values = (key: string): string[] => {
    const field = new RegExp(`^(?:[-*]\\s+)?\\**${key}\\**\\s*:[*\`\\s]*([^\\s\`*,;]+)`, 'i');
    return prose.flatMap((line) => field.exec(line)?.[1] ?? []);
  };
  const first = linesOf(text).find((line) => line.text.trim() !== '');
  const isAwaited = !first || (isOpenLoop && parseGrade(first.text) !== null);
  const head = isAwaited ? null : parseHead(first.text.trim());
  const isMalformed = typeof head === 'string';
  return {
    ruling: isMalformed ? null : head,
    problem: isMalformed ? { file: 'VERDICT.md', line: first?.number ?? 1, message: head } : null,
    attempt: values('attempt')[0] ?? null,
    evaluated: values('evaluated')[0]?.toLowerCase() ?? null,
    commits: values('commit').map((sha) => sha.toLowerCase().replace(/\.$/, '')),
    humanCheck: sectionText(text, /^human\s+check/i),
    grades: prose.flatMap((line) => parseGrade(line) ?? []),
  };
}

/** The ruling that a line gives, whatever Markdown marks it has. */
export function rulingIn(line: string): VerdictLine | null {
  const head = parseHead(unmarked(line));
  return typeof head === 'string' ? null : head;
}

/** Takes bold and other marks off a first line that is a ruling, since other tools read it strictly. */
export function withPlainHead(text: string): string {
  return text.replace(/\S.*/, (line) =>
    typeof parseHead(line.trim()) === 'string' && rulingIn(line) ? unmarked(line) : line,
  );
}

/** The words after a SHIP, in a ruling or a slice's heading, where they make it depend on something. */
export function conditionIn(line: string): string | null {
  const isShip = (rulingIn(line) ?? parseGrade(line))?.word === 'SHIP';
  const rest = /\bSHIP\b(.*)/i.exec(line.replace(/^.*@/, ''))?.[1] ?? '';
  return isShip && replies.isConditional(rest) ? rest.trim() : null;
}

function unmarked(line: string): string {
  return line
    .replaceAll(/\*\*|`/g, '')
    .replaceAll(/^[\s#*_]+|[*_]$|__$/g, '')
    .trim();
}

/** Parses a verdict's first line. If that fails, it returns what is wrong with the line. */
function parseHead(line: string): VerdictLine | string {
  const [, written, rest = ''] = HEAD.exec(line) ?? [];
  const word = WORDS.find((known) => known === written?.toUpperCase());
  if (!word)
    return `${quoted(line)} is not a verdict. Start with "VERDICT: " and one of ${WORDS.join(', ')}.`;
  const remainder = rest.trim();
  if (!/^scope=/i.test(remainder)) return { word, scope: null, paths: [] };
  if (word !== 'ITERATE') return `only ITERATE has a scope. Remove ${quoted(remainder)}.`;
  if (/^scope=design$/i.test(remainder)) return { word, scope: 'design', paths: [] };
  const paths = /^scope=local:(\S+)$/i.exec(remainder)?.[1]?.split(',').filter(Boolean) ?? [];
  if (paths.length > 0) return { word, scope: 'local', paths };
  return `${quoted(remainder)} is not a scope. Write scope=design, or scope=local:a.js,b.js with no spaces.`;
}

export function parseGrade(line: string): Grade | null {
  const [, slice, sha, word] = SLICE_HEADING.exec(line.replaceAll(/\*\*|`/g, '').trim()) ?? [];
  if (!slice || !sha) return null;
  return {
    slice: slice.toLowerCase(),
    sha: sha.toLowerCase(),
    word: word?.toUpperCase() === 'SHIP' ? 'SHIP' : 'ITERATE',
  };
}

export function gradeHeading({ slice, sha, word }: Grade): string {
  return `## slice ${slice} @${sha} — ${word}`;
}

export function rulingLine({ word, scope, paths }: VerdictLine): string {
  if (scope === null) return `VERDICT: ${word}`;
  return `VERDICT: ${word} scope=${scope === 'local' ? `local:${paths.join(',')}` : scope}`;
}

/** For display alone: the word of a verdict whose first line does not parse. */
export function apparentWord(text: string): string | null {
  const found =
    /^[#*\t ]*VERDICT\s*:[*\s]*(\w+)/im.exec(text) ?? /^[#*\t ]*Overall\s*:[*\s]*(\w+)/im.exec(text);
  return found?.[1]?.toUpperCase() ?? null;
}

/** Puts another ruling at the top, with the reason below it. The evaluator's own words stay. */
export function overruled(text: string, word: VerdictLine['word'], reason: string): string {
  const head = `VERDICT: ${word}\n\n${reason}\n`;
  if (text.startsWith(head)) return text;
  return `${head}\n${text.trimStart().replace(/^.*\n*/, '')}`;
}

/** Splits an open-loop file into the integration verdict, and the slices' sections below it. */
export function splitVerdict(text: string): { head: string; sections: string } {
  const lines = text.split('\n');
  const first = proseOf(text).find((line) => parseGrade(line.text));
  const at = first ? first.number - 1 : lines.length;
  return { head: lines.slice(0, at).join('\n').trim(), sections: lines.slice(at).join('\n').trim() };
}

export function joinVerdict(head: string, sections: string): string {
  return [head.trim(), sections]
    .filter(Boolean)
    .map((part) => `${part}\n`)
    .join('\n');
}

/** Puts back, above the others, each section of `earlier` whose grade the file no longer has. */
export function withSectionsOf(earlier: string, text: string): string {
  const present = new Set(parseVerdict(text).grades.map(gradeHeading));
  const starts = proseOf(earlier).flatMap(({ number, text: line }) => {
    const grade = parseGrade(line);
    return grade ? { at: number - 1, isLost: !present.has(gradeHeading(grade)) } : [];
  });
  const lines = linesOf(earlier);
  const lost = starts.flatMap(({ at, isLost }, index) =>
    isLost ? textOf(lines.slice(at, starts[index + 1]?.at)) : [],
  );
  if (lost.length === 0) return text;
  const { head, sections } = splitVerdict(text);
  return joinVerdict(head, [...lost, sections].join('\n\n').trim());
}

/** Adds the `attempt:` and `evaluated:` lines to a verdict that lacks them. */
export function bound(text: string, attempt: string, pin: string | null): string {
  const verdict = parseVerdict(splitVerdict(text).head);
  const missing = [
    verdict.attempt === null ? `\nattempt: ${attempt}` : '',
    verdict.evaluated === null && pin ? `\nevaluated: ${pin}` : '',
  ];
  return text.trimStart().replace(/^.*/, (first) => first + missing.join(''));
}

/** A short sha stands for the full one that it begins. */
export function isSameCommit(a: string, b: string): boolean {
  return Math.min(a.length, b.length) >= 4 && (a.startsWith(b) || b.startsWith(a));
}
