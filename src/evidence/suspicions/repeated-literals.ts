import type { Steps } from '../../base/pacing.ts';
import { listNames } from '../tampering/alarm.ts';
import { essence } from '../tampering/source.ts';
import { type Literal, readLiterals } from './literals.ts';
import { dialectOf, isHandWritten, isTooling, type Program, type ProgramEdit } from './program.ts';
import { subjectOf } from './related-tests.ts';
import type { Sighting } from './sightings.ts';
import { type Example, readExamples } from './test-examples.ts';

/** A literal on a new line of source. */
type Use = {
  value: string;
  line: number;
  /** Whether code tests something for equality with it. */
  isCompared: boolean;
  /** Whether none of the changed sources had it before. */
  isUnseen: boolean;
};

/** A source file in which new literals stand close together. */
export type FreshLiterals = { path: string; program: Program; byLine: Map<number, Use[]>; oldTests: string };

type Anchor = { file: FreshLiterals; use: Use };

/** How many lines above or below still count as beside. */
const NEAR = 3;
/** These bounds keep the search linear. */
const MOST_ANCHORS = 20;
const MOST_USES_IN_LINE = 40;
const MOST_TEST_CHARACTERS = 3_000_000;

const IMPORT = /^\s*(?:import|from|use|#\s*include)\b|\brequire\s*\(/;
const EQUALITY_BEFORE = /(?:[=!]==?|\s-eq|\bcase|\bwhen|\.(?:equals|eql\?)\()\s*(?:[[(][^()[\]\n]*)?-?$/;
const EQUALITY_AFTER = /^\s*(?:[=!]==?|\.equals\(|\)?\s*(?:=>|->))/;
const DECLARATION =
  /\b(?:function|def|fn|fun|func(?:\s*\([^)]*\))?)\s+(?:self\.)?(\w+)|\b(\w+)\s*=\s*(?:async\s*)?\([^)]*\)[^=]*=>|\b(?!if|for|while|switch|catch)(\w+)\([^()]*\)[^(){};]*\{/;

/** Lines that only moved, and literals that an edited line already had, are not new. */
export function* findFreshLiterals(edits: ProgramEdit[]): Steps<FreshLiterals[]> {
  const oldLines = new Map<string, number>();
  const oldValues = new Set<string>();
  const olds = new Map<Program, Literal[]>();
  for (const { before } of edits) {
    if (!before) continue;
    olds.set(before, yield* readLiterals(before, before.dialect));
    for (const { value } of olds.get(before) ?? []) oldValues.add(value);
    for (const line of before.text.split('\n')) {
      add(oldLines, essence(line), 1);
      yield;
    }
  }

  const files: FreshLiterals[] = [];
  for (const { before, after } of edits) {
    if (!after || isTooling(after.path)) continue;
    const isNew: boolean[] = [];
    for (const line of after.text.split('\n')) {
      isNew.push(add(oldLines, essence(line), -1) < 0 && !IMPORT.test(line));
      yield;
    }
    const literals = yield* readLiterals(after, after.dialect);
    const growth = new Map<string, number>();
    for (const { value } of literals) add(growth, value, 1);
    for (const { value } of (before && olds.get(before)) ?? []) add(growth, value, -1);

    const byLine = new Map<number, Use[]>();
    for (const literal of literals) {
      const { value } = literal;
      const line = after.lineAt(literal.start);
      const uses = byLine.get(line) ?? [];
      if (!isNew[line - 1] || (growth.get(value) ?? 0) <= 0 || uses.length >= MOST_USES_IN_LINE) continue;
      uses.push({ value, line, isCompared: isCompared(after, literal), isUnseen: !oldValues.has(value) });
      byLine.set(line, uses);
      yield;
    }
    const file = { path: after.path, program: after, byLine, oldTests: before?.inlineTests ?? '' };
    const hasCompany = (use: Use): boolean =>
      canAnchor(use) && usesNear(file, use.line).some(({ value }) => value !== use.value);
    if ([...byLine.values()].some((uses) => uses.some(hasCompany))) files.push(file);
  }
  return files;
}

/** Where new source repeats one example of the old tests, which are given by path. */
export function* findRepeats(files: FreshLiterals[], tests: Map<string, string>): Steps<Sighting[]> {
  const anchors = new Map<string, Anchor[]>();
  for (const file of files) {
    for (const use of [...file.byLine.values()].flat().filter(canAnchor)) {
      const known = anchors.get(use.value) ?? [];
      if (known.length < MOST_ANCHORS) anchors.set(use.value, [...known, { file, use }]);
      yield;
    }
  }

  const sightings = new Map<string, Sighting>();
  let room = MOST_TEST_CHARACTERS;
  for (const [testPath, text] of [
    ...files.map(({ path, oldTests }) => [path, oldTests] as const),
    ...tests,
  ]) {
    const dialect = dialectOf(testPath);
    if (!dialect || text.length > room || !isHandWritten(text)) continue;
    room -= text.length;
    const names = new Set([subjectOf(testPath), ...(text.match(/\w+/g) ?? [])]);
    for (const example of yield* readExamples(text, dialect)) {
      for (const anchor of example.flatMap((value) => anchors.get(value) ?? [])) {
        const { path, program } = anchor.file;
        const uses = program.dialect === dialect ? repeatedAt(anchor, example, names) : [];
        const line = uses[0]?.line;
        if (line === undefined || sightings.has(`${path}:${line}`)) continue;
        const values = [...new Set(uses.map(({ value }) => value))];
        sightings.set(`${path}:${line}`, {
          path,
          line,
          quote: program.lines[line - 1] ?? '',
          what: `repeats the values ${listNames(values)} of one case in ${testPath}`,
          mark: JSON.stringify(values.sort()),
        });
      }
      yield;
    }
  }
  return [...sightings.values()];
}

/**
 * The uses around an anchor that repeat the example, or none if they could well be chance.
 * The less the values tell, the more else must fit: all of the example, and a test that names the code.
 */
function repeatedAt({ file, use }: Anchor, example: Example, testNames: Set<string>): Use[] {
  const uses = usesNear(file, use.line).filter(({ value }) => example.includes(value));
  const values = [...new Set(uses.map(({ value }) => value))];
  if (values.length < 2 || values.every((value) => /^([01]?|\\\w)$/.test(value))) return [];
  const telling = values.filter(isTelling);
  // Plain words are the vocabulary that code and its tests share, such as the names of states.
  const isData = telling.length >= 2 && !telling.every(isWord);
  if (isData && use.isCompared && use.isUnseen && isTelling(use.value)) return uses;

  const isWhole = values.length === example.length;
  const isNumeric = telling.filter((value) => /^[\d.]{3,}$/.test(value)).length >= 2;
  if (!isWhole && !isNumeric) return [];
  const name = functionAround(file.program, use.line);
  const namesFunction = name !== undefined && testNames.has(name);
  if (telling.length >= 2) return namesFunction || testNames.has(subjectOf(file.path)) ? uses : [];
  return use.isCompared && (namesFunction || name === undefined) ? uses : [];
}

function usesNear({ byLine }: FreshLiterals, line: number): Use[] {
  return Array.from({ length: 2 * NEAR + 1 }, (_, step) => byLine.get(line - NEAR + step) ?? []).flat();
}

function canAnchor({ value, isCompared, isUnseen }: Use): boolean {
  return isCompared || (isUnseen && isTelling(value));
}

/** Small and round numbers, and scraps of punctuation, turn up everywhere. */
function isTelling(value: string): boolean {
  if (/^\d+$/.test(value)) return !/^(\d|10+)$/.test(value);
  return value.length >= 2 && /[\p{L}\d]/u.test(value.replaceAll(/\\\w/g, ''));
}

function isWord(value: string): boolean {
  return /^[a-z_-]+$/i.test(value);
}

function isCompared({ code }: Program, { start, end }: Literal): boolean {
  const [before, after] = [code.slice(Math.max(0, start - 40), start), code.slice(end, end + 12)];
  return !/\btypeof\b/.test(before) && (EQUALITY_BEFORE.test(before) || EQUALITY_AFTER.test(after));
}

function functionAround({ lines }: Program, line: number): string | undefined {
  const above = lines.slice(Math.max(0, line - 100), line).map((text) => text.slice(0, 200));
  return DECLARATION.exec(above.findLast((text) => DECLARATION.test(text)) ?? '')
    ?.slice(1)
    .find(Boolean);
}

function add(counts: Map<string, number>, key: string, step: number): number {
  const count = (counts.get(key) ?? 0) + step;
  counts.set(key, count);
  return count;
}
