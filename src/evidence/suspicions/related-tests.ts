import { posix } from 'node:path';
import type { Steps } from '../../base/pacing.ts';
import { hasTestName, testLanguageOf } from '../tampering/languages.ts';
import { dialectOf, isForeign } from './program.ts';

const MOST_TEST_FILES = 200;
/** More than any number of shared folders. */
const NAMESAKE_SCORE = 100;

/** The test files most likely to be about the sources: in their language, named after them, or near them. */
export function* chooseTests(
  paths: Iterable<string>,
  sources: { path: string }[],
  isTestSide: (path: string) => boolean,
): Steps<string[]> {
  if (sources.length === 0) return [];
  const dialects = new Set(sources.map(({ path }) => dialectOf(path)));
  const subjects = new Set(sources.map(({ path }) => subjectOf(path)));
  const folders = new Set(sources.flatMap(({ path }) => posix.dirname(path).split('/')));
  const byScore: string[][] = [];
  for (const path of paths) {
    yield;
    if (!dialects.has(dialectOf(path)) || isForeign(path)) continue;
    // Any Rust file may hold tests, but only those of the changed files are worth reading.
    const mayHoldTests = path.endsWith('.rs') ? /(^|[/_])tests?[/.]/.test(path) : testLanguageOf(path);
    if (!mayHoldTests && !hasTestName(path) && !isTestSide(path)) continue;
    const shared = path.split('/').filter((folder) => folders.has(folder)).length;
    const score = shared + (subjects.has(subjectOf(path)) ? NAMESAKE_SCORE : 0);
    byScore[score] ??= [];
    if (byScore[score].length < MOST_TEST_FILES) byScore[score].push(path);
  }
  return byScore.reverse().flat().slice(0, MOST_TEST_FILES);
}

/** `price` for `price.ts`, `price/index.ts`, `test_price.py` and `PriceTest.java` alike. */
export function subjectOf(path: string): string {
  const [name = ''] = posix.basename(path).split('.');
  const subject = /^(index|mod|__init__)$/.test(name) ? posix.basename(posix.dirname(path)) : name;
  return subject.replaceAll(/^test[_-]|[_-](test|spec)$|Tests?$|[_-]/g, '').toLowerCase();
}
