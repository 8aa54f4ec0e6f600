import type { Reader, ReaderContext } from '../reader.ts';
import { Tally } from '../tally.ts';

const FAILURE = /^(?:FAIL|ERROR): (\S+)(?: \(([^\s()]+)\))?/;
const TOTAL = /^Ran (\d+) tests? in \d+\.\d+s$/;
const VERDICT = /^(?:OK|FAILED|NO TESTS RAN)(?: \(([a-z =,\d]+)\))?$/;
const NOT_RUN = /(?:skipped|expected failures|unexpected successes)=(\d+)/g;

/** Python's unittest, and the runners built on it, such as Django's. */
export function unittestReader({ place, report }: ReaderContext): Reader {
  let tally = new Tally();
  let total: number | undefined;
  let previous = '';
  /** A module that failed to import. Its traceback may tell which folder it is in. */
  let unloaded: { module: string; path: string } | undefined;

  function readFailure(line: string): void {
    const [, name, scope] = FAILURE.exec(line) ?? [];
    if (!name) return;
    if (scope?.startsWith('unittest.loader._FailedTest')) {
      // It stands in the total as a test.
      tally.ran--;
      const module = `${name.replaceAll('.', '/')}.py`;
      unloaded = { module, path: place.path(module) };
    } else if (!scope) tally.fail(name);
    else tally.fail(scope.endsWith(`.${name}`) ? scope : `${scope}.${name}`);
  }

  function readTraceback(line: string): void {
    if (!unloaded) return;
    if (line.includes(`/${unloaded.module}"`)) unloaded.path = place.fileIn(line) ?? unloaded.path;
    if (!/^={70}$/.test(line) && !TOTAL.test(line)) return;
    tally.fail(unloaded.path);
    unloaded = undefined;
  }

  return {
    read(line) {
      readTraceback(line);
      if (/^={70}$/.test(previous)) readFailure(line);
      const ran = TOTAL.exec(line)?.[1];
      if (ran && previous.endsWith('----------')) total = Number(ran);
      previous = line;
      const verdict = VERDICT.exec(line);
      if (total === undefined || !verdict) return;
      tally.ran += total;
      for (const [, count] of (verdict[1] ?? '').matchAll(NOT_RUN)) tally.ran -= Number(count);
      report('unittest', tally);
      tally = new Tally();
      total = undefined;
    },
  };
}
