import type { Steps } from '../../base/pacing.ts';
import type { Alarm, Edit } from './alarm.ts';

/** What a line tries, and with what: its strings and numbers, and the names that it calls, passes or reads from an object. */
const CLUE = /(["'`])(?<string>.{0,500}?)\1|\b\d[\w.]*|(?<=\.)\w+|\b\w+(?=\()|(?<=[([]|, ?)\w+(?=[,)\]])/g;
const PARAMETER = /(?<=\(|, ?)[a-z_]\w*(?=[,:)])/gi;
const TEST_WORD = /^(assert|expect|should|to[A-Z]|(it|test|to|be|ok)$)|[eE]qual$/;

/**
 * Marks the alarms about removed tests and assertions whose every clue is in the lines that the tests have gained,
 * as when tests are merged into a table, or assertions into one.
 */
export function* markRewritten(alarms: Alarm[], edits: Edit[]): Steps<Alarm[]> {
  if (!alarms.some(({ place }) => place?.side === 'before')) return alarms;
  const gained = new Set<string>();
  const lostLines = new Map<string | undefined, string[]>();
  for (const { before, after } of edits) {
    const [old, now] = [linesOf(before), linesOf(after)];
    const [wasThere, isThere] = [new Set(old), new Set(now)];
    for (const line of now) {
      if (!wasThere.has(line)) for (const clue of cluesOf(line)) gained.add(clue);
      yield;
    }
    lostLines.set(
      before?.path,
      old.map((line) => (isThere.has(line) ? '' : line)),
    );
  }

  const marked: Alarm[] = [];
  for (const alarm of alarms) {
    const lines = lostLines.get(alarm.path) ?? [];
    const spans = alarm.place?.side === 'before' ? alarm.place.spans : [];
    // A test's first line has its name, which need not be kept, and its fixtures, which may give way to their values.
    const isRewritten = spans.every(({ first, last }) => {
      const fixtures: string[] = (first < last && lines[first - 1]?.match(PARAMETER)) || [];
      const clues = lines
        .slice(Math.min(first, last - 1), last)
        .flatMap(cluesOf)
        .filter((clue) => !fixtures.includes(clue));
      return clues.length > 0 && clues.every((clue) => gained.has(clue));
    });
    marked.push(isRewritten && spans.length > 0 ? { ...alarm, isRewritten } : alarm);
    yield;
  }
  return marked;
}

function linesOf(version: Edit['before']): string[] {
  return version?.text.split('\n').map((line) => line.trim()) ?? [];
}

function cluesOf(line: string): string[] {
  return [...line.matchAll(CLUE)].flatMap(
    ({ 0: token, groups }) => groups?.string ?? (TEST_WORD.test(token) ? [] : token),
  );
}
