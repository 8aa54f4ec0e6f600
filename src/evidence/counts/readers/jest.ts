import type { Reader, ReaderContext } from '../reader.ts';
import { fullName, numberOf, Tally } from '../tally.ts';

const FILE = /^ ?(PASS|FAIL) +(\S.*?)(?: \(\d[\d.]* (?:m?s|MB)\b[^()]*\))?$/;
const FAILURE = /^ {2}● (\S.*)$/;
const NO_TEST = /^(Console$|process\.exit called|Cannot log after)/;
const NOTHING_FOUND = /^No tests found(, exiting with code \d| related to files changed.*)$/;

export function jestReader({ place, report }: ReaderContext): Reader {
  let tally = new Tally();
  let failedFile: string | undefined;
  let followsSuites = false;

  return {
    read(line) {
      const [, verdict, file] = FILE.exec(line) ?? [];
      if (file) failedFile = verdict === 'FAIL' ? place.path(file) : undefined;
      const name = FAILURE.exec(line)?.[1];
      if (failedFile && name === 'Test suite failed to run') tally.fail(failedFile);
      else if (failedFile && name && !NO_TEST.test(name))
        tally.name(fullName(failedFile, ...name.split(' › ')));

      if (NOTHING_FOUND.test(line)) report('Jest', new Tally());
      if (followsSuites && /^Tests: .*\d total$/.test(line)) {
        tally.ran = numberOf('passed', line) + numberOf('failed', line);
        tally.failures += numberOf('failed', line);
        report('Jest', tally);
        tally = new Tally();
        failedFile = undefined;
      }
      followsSuites = /^Test Suites: .*\d total$/.test(line);
    },
  };
}
