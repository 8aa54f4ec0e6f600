import type { Reader, ReaderContext } from '../reader.ts';
import { fullName, Tally } from '../tally.ts';

const PASSING = /^ {2}(\d+) passing \(\d+(?:ms|[smh])\)$/;
const FAILING = /^ {2}(\d+) failing$/;
const FAILURE = /^ {2}(\d+)\) (.+)$/;
const HOOK = /^"(before|after) (all|each)" hook\b/;

export function mochaReader({ place, report }: ReaderContext): Reader {
  /** From its summary on. The failures are listed after that. */
  let tally: Tally | undefined;
  let followsSummary = false;
  let listed = 0;
  let title: string[] = [];
  /** The outermost of the project's files in the trace of a load error is the test file. */
  let unloaded: string | undefined;

  function readTitle(run: Tally, line: string): void {
    // Each part of a title stands two columns further in.
    if (title.length > 0 && line.search(/\S/) === 5 + 2 * title.length) {
      title.push(line.trimStart());
      return;
    }
    if (title.length > 0) {
      if (HOOK.test(title.at(-1) ?? '')) run.ran--;
      run.name(fullName(...title).replace(/:$/, ''));
    }
    const [, number, first] = FAILURE.exec(line) ?? [];
    title = first && listed < run.failures && Number(number) === listed + 1 ? [first] : [];
    listed += title.length;
  }

  function readLoadError(line: string): void {
    if (unloaded !== undefined && !/^(\s|- |Require stack:|\w*Error\b)/.test(line)) flushLoadError();
    if (/^ ?Exception during run: /.test(line)) unloaded = 'a test file';
    if (unloaded !== undefined) unloaded = place.fileIn(line) ?? unloaded;
  }

  function flushLoadError(): void {
    if (unloaded === undefined) return;
    const failed = new Tally();
    failed.fail(unloaded);
    report('Mocha', failed);
    unloaded = undefined;
  }

  function flush(): void {
    if (tally) report('Mocha', tally);
    tally = undefined;
    listed = 0;
  }

  return {
    read(line) {
      readLoadError(line);
      if (/^Error: No test files found(: ".*)?$/.test(line)) report('Mocha', new Tally());
      if (tally) readTitle(tally, line);
      const failing = FAILING.exec(line)?.[1];
      if (tally && failing && followsSummary) {
        tally.failures = Number(failing);
        tally.ran += tally.failures;
      }
      const passing = PASSING.exec(line)?.[1];
      followsSummary = Boolean(passing) || (followsSummary && /^ {2}\d+ pending$/.test(line));
      if (!passing) return;
      flush();
      tally = new Tally();
      tally.ran = Number(passing);
    },
    end() {
      flushLoadError();
      flush();
    },
  };
}
