import { prose } from 'enbanc';
import { type Line, proseOf, sectionsIn } from './markdown.ts';

export type Result = 'passed' | 'failed' | 'unverified';

export interface Criterion {
  text: string;
  result: Result;
  line: number;
}

const WORDS: [RegExp, Result][] = [
  [/^(pass(ed|es)?|verified|met|satisfied|✓|✔|✅)$/i, 'passed'],
  [/^(fail(ed|s)?|unmet|not (met|pass(ed)?|satisfied)|✗|✘|❌)$/i, 'failed'],
  [/^(unverified|not (verified|run|checked|tested))$/i, 'unverified'],
];
/** Neither met nor failed. These are also ordinary words, so they count only where a result is expected. */
const OPEN =
  /^(partial(ly)?( \w+)?|(mostly|conditional(ly)?|assumed|probably|likely) (pass\w*|met)|pass(ed)? (with|if|except|pending|assuming) .*|pending|skip(ped)?|deferred|blocked|untested|unknown|inconclusive|assumed|todo|tbd|n\/a|warn(ing)?|needs.human|⚠\ufe0f?|❓|⏳)$/iu;
const SEPARATOR = /[|:;,.()[\]=→—–]|\s-+>?\s/;
const SHOUTED = /\b((NOT|[Nn]ot) )?(PASS(ED)?|MET)\b|\b(FAIL(ED)?|UNVERIFIED|[Uu]nverified)\b|[✓✔✅✗✘❌]/gu;
const ITEM = /^\s?(?:[-*+]|\d+[.)])\s+/;
const TABLE_RULE = /^\s*\|[\s|:-]*$/;
const NOT_A_CRITERION =
  /^(evidence|notes?|commands?|output|totals?|summary|overall)\b|\|\s*(result|status)\s*\|/i;
const BLOCKING =
  /^(blocking( issues?| findings?| problems?)?|blockers?|must[- ]fix\w*( \w+)?|critical (issues?|findings?)|required (changes|fixes)|conditions?( (for|of|to) .*)?|before (shipping|merging|merge|release))\s*(\(.*)?$|^blocking\s+issue/i;
/** Sections in which "Blocking issue 1: fixed" or "Condition: empty input" raises nothing. */
const NARRATIVE = /^(what changed|attempts|non-?blocking|human check)/i;
const NOTHING_BUT =
  /^\W*(none|nothing)\W+(except|provided|if|unless|once|as long|assuming|other than|apart)\b/i;
const NOTHING =
  /^[\W_]*((none|nothing|n\/a)( (found|identified|observed|noted|remain\w*|blocking))?\s*([^\w\s]|_|$)|(there are )?no (block|issue|condition)|$)/i;

/**
 * The results that a verdict gives, in a list, a table or headings. Without their section, anywhere in it.
 * Among results, an item or a row that has none is unverified.
 */
export function criteriaIn(verdict: string): Criterion[] {
  const prose = proseOf(verdict);
  const sections = sectionsIn(verdict, /criteri/i).map(({ lines }) => {
    const numbers = new Set(lines.map(({ number }) => number));
    return prose.filter(({ number }) => numbers.has(number));
  });
  const found =
    sections.length === 0
      ? resultsIn(prose)
      : sections.flatMap((lines) => [...resultsIn(lines), ...lackingResults(lines)]);
  return [...new Map(found.map((criterion) => [criterion.line, criterion])).values()].sort(
    (a, b) => a.line - b.line,
  );
}

/** Whether a verdict says anything of what was run or seen, beyond its fields, its headings and bare results. */
export function hasEvidence(verdict: string): boolean {
  return verdict.split('\n').some((line) => {
    const text = bare(line);
    if (/^\s*#|^\W*(verdict|attempt|evaluated|commit)\W*:/i.test(line) || NOTHING.test(text)) return false;
    const parts = text.split(SEPARATOR).map(prose.oneLine).filter(Boolean);
    if (resultIn(line) === null) return !NOT_A_CRITERION.test(text) || /^evidence/i.test(text);
    // A name and a result are two parts, unless the result is inside a sentence.
    return (
      parts.length > 2 || !parts.some(meaningOf) || (parts.length === 2 && meaningOf(parts[0] ?? '') !== null)
    );
  });
}

/** The items under `## Blocking issues`, or a heading or label that means the same. Prose with no list is one issue. */
export function blockingIssuesIn(verdict: string): Line[] {
  const prose = proseOf(verdict);
  const numbers = new Set(prose.map(({ number }) => number));
  const sections = sectionsIn(verdict, BLOCKING).flatMap(({ lines }) => {
    const issues: Line[] = [];
    for (const { number, text } of lines) {
      const last = issues.at(-1);
      if (!numbers.has(number) || text.trim() === '') continue;
      if (last && !ITEM.test(text)) last.text += ` ${text.trim()}`;
      else issues.push({ number, text: text.replace(ITEM, '').trim() });
    }
    return issues;
  });
  const narrative = new Set(
    sectionsIn(verdict, NARRATIVE).flatMap(({ lines }) => lines.map(({ number }) => number)),
  );
  const labelled = prose
    .filter(({ number }) => !narrative.has(number))
    .flatMap(({ number, text }) => {
      const [, label = '', issue = ''] = /^([^:]{1,30}):(.+)/.exec(bare(text)) ?? [];
      const isKnown = sections.some((known) => known.number === number);
      return BLOCKING.test(label) && !isKnown && !/^\W*(no|0)\W*$/i.test(issue)
        ? { number, text: issue.trim() }
        : [];
    });
  return [...sections, ...labelled].filter(({ text }) => !NOTHING.test(text) || NOTHING_BUT.test(text));
}

export function tally(criteria: Criterion[]): Record<Result, number> {
  const count = (wanted: Result): number => criteria.filter(({ result }) => result === wanted).length;
  return { passed: count('passed'), failed: count('failed'), unverified: count('unverified') };
}

function resultsIn(lines: Line[]): Criterion[] {
  return lines.flatMap((line) => {
    const result = resultIn(line.text);
    return result ? criterionAt(line, result) : [];
  });
}

/** The items and rows with no result, on their own line or on those below it. Under subheadings, items are details. */
function lackingResults(lines: Line[]): Criterion[] {
  if (resultsIn(lines).length === 0 || lines.some(({ text }) => /^#|^\*\*[^*]+\*\*:?$/.test(text))) return [];
  const starts = [...lines.entries()].filter(([, { text }]) => ITEM.test(text) || text.startsWith('|'));
  return starts.flatMap(([index, line], place) => {
    const isHeader = [line, lines[index + 1]].some((row) => TABLE_RULE.test(row?.text ?? ''));
    if (isHeader || NOT_A_CRITERION.test(bare(line.text)) || NOTHING.test(line.text)) return [];
    return resultsIn(lines.slice(index, starts[place + 1]?.[0])).length > 0
      ? []
      : criterionAt(line, 'unverified');
  });
}

function criterionAt({ number, text }: Line, result: Result): Criterion {
  return { text: prose.oneLine(bare(text).replaceAll('|', ' ')), result, line: number };
}

/** A word that stands alone outranks one in a sentence: "rejects failed logins: PASS (0 failed)" has passed. */
function resultIn(line: string): Result | null {
  const text = bare(line).replaceAll(/`([^`]*)`/g, (_, code) => (meaningOf(code) ? code : ''));
  const parts = text.split(SEPARATOR).map(prose.oneLine).filter(Boolean);
  const alone = parts.filter(meaningOf);
  const shouted = text.match(SHOUTED) ?? [];
  const edges = [text.split(' ')[0] ?? '', /(?<!\b\d+) ((?:not )?\w+)\.?$/.exec(text)?.[1] ?? ''].filter(
    meaningOf,
  );
  // "PASS (unit), FAIL (browser)" has not passed.
  const setback = alone.find((word) => /^(FAIL|FAILED|UNVERIFIED|unverified|not \w+)$/.test(word));
  if (setback) return meaningOf(setback);
  if (text.startsWith('[ ]') || isOpen(parts)) return 'unverified';
  const isTotals =
    /^\D*\d+ (pass|fail|unverified)/i.test(text) && alone.length === 0 && /,\s*\d+ /.test(text);
  const ticked = /^\[x\]/i.test(text) ? 'pass' : '';
  return isTotals ? null : meaningOf(alone[0] ?? shouted[0] ?? edges[0] ?? ticked);
}

/** "PARTIAL — unit tests: pass" and "PASS (partial)" are open, and "shows (pending): PASS" is not. */
function isOpen(parts: string[]): boolean {
  const first = parts.findIndex(meaningOf);
  if (first < 0) return parts.length > 1 && parts.some((part) => OPEN.test(part));
  const isShouted = (part = ''): boolean => part === part.toUpperCase();
  const before = parts.slice(0, first).filter((part) => isShouted(part) || !isShouted(parts[first]));
  return (
    meaningOf(parts[first] ?? '') === 'passed' &&
    [...before, parts[first + 1] ?? ''].some((part) => OPEN.test(part))
  );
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
