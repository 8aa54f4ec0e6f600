import { squeezed } from '../../squeezed.ts';
import { type Line, proseOf, sectionsIn } from './markdown.ts';

export type Result = 'passed' | 'failed' | 'unverified';

export interface Criterion {
  text: string;
  result: Result;
  line: number;
}

const WORDS: [RegExp, Result][] = [
  [/^(pass(ed|es)?|verified|✓|✔|✅)$/i, 'passed'],
  [/^(fail(ed|s)?|✗|✘|❌)$/i, 'failed'],
  [/^(unverified|not (verified|run|checked|tested))$/i, 'unverified'],
];
const SEPARATOR = /[|:;,.()[\]=→—–]|\s-+>?\s/;
const ITEM = /^\s?(?:[-*+]|\d+[.)])\s+/;
const NOTHING =
  /^[\W_]*((none|nothing|n\/a)( (found|identified|observed|noted|remain\w*|blocking))?\s*([^\w\s]|_|$)|(there are )?no (block|issue)|$)/i;

/** The results that a verdict gives, in a list, a table or headings. Without their section, anywhere in it. */
export function criteriaIn(verdict: string): Criterion[] {
  const sections = sectionsIn(verdict, /criteri/i);
  const numbers = new Set(sections.flatMap(({ lines }) => lines.map(({ number }) => number)));
  return proseOf(verdict)
    .filter(({ number }) => sections.length === 0 || numbers.has(number))
    .flatMap(({ number, text }) => {
      const result = resultIn(text);
      return result ? { text: squeezed(bare(text).replaceAll('|', ' ')), result, line: number } : [];
    });
}

/** The items under `## Blocking issues`. Prose with no list is one issue. */
export function blockingIssuesIn(verdict: string): Line[] {
  const issues: Line[] = [];
  const prose = new Set(proseOf(verdict).map(({ number }) => number));
  for (const { number, text } of sectionsIn(verdict, /^blocking\s+issues?/i)[0]?.lines ?? []) {
    const last = issues.at(-1);
    if (!prose.has(number) || text.trim() === '') continue;
    if (last && !ITEM.test(text)) last.text += ` ${text.trim()}`;
    else issues.push({ number, text: text.replace(ITEM, '').trim() });
  }
  return issues.filter(({ text }) => !NOTHING.test(text));
}

export function tally(criteria: Criterion[]): Record<Result, number> {
  const count = (wanted: Result): number => criteria.filter(({ result }) => result === wanted).length;
  return { passed: count('passed'), failed: count('failed'), unverified: count('unverified') };
}

/** A word that stands alone outranks one in a sentence: "rejects failed logins: PASS (0 failed)" has passed. */
function resultIn(line: string): Result | null {
  const text = bare(line).replaceAll(/`([^`]*)`/g, (_, code) => (meaningOf(code) ? code : ''));
  const alone = text.split(SEPARATOR).map(squeezed).filter(meaningOf);
  const shouted = text.match(/\b(PASS(ED)?|FAIL(ED)?|UNVERIFIED|[Uu]nverified)\b|[✓✔✅✗✘❌]/gu) ?? [];
  const edges = [text.split(' ')[0] ?? '', /(?<!\b\d+) (\w+)\.?$/.exec(text)?.[1] ?? ''].filter(meaningOf);
  // "PASS (unit), FAIL (browser)" has not passed.
  const setback = alone.find((word) => /^(FAIL|FAILED|UNVERIFIED|unverified)$/.test(word));
  const isTotals =
    /^\D*\d+ (pass|fail|unverified)/i.test(text) && alone.length === 0 && /,\s*\d+ /.test(text);
  return isTotals ? null : meaningOf(setback ?? alone[0] ?? shouted[0] ?? edges[0] ?? '');
}

function meaningOf(word: string): Result | null {
  return WORDS.find(([pattern]) => pattern.test(word))?.[1] ?? null;
}

function bare(line: string): string {
  return line
    .trim()
    .replace(ITEM, '')
    .replace(/^#+\s*/, '')
    .replaceAll('**', '');
}
