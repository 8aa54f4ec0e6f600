import type { Reader, ReaderContext } from '../reader.ts';
import { fullName, numberOf, Tally } from '../tally.ts';

const START = /^ RUN {2}v\d\S* (\/.*)$/;
const SECTION = /^⎯+ Failed (Suites|Tests) (\d+) ⎯+$/;
/** A project's name stands between bars, or in colour between spaces. */
const FAILURE = /^ FAIL {2}(?:\|([^|]+)\| | (\S+) {2})?(\S.*)$/;

export function vitestReader({ place: start, report }: ReaderContext): Reader {
  let place = start;
  let tally = new Tally();
  let isListing = false;
  let followsFiles = false;

  function readFailure(line: string): void {
    const [, barred, coloured, title] = FAILURE.exec(line) ?? [];
    if (!title) return;
    const [file = '', ...names] = title.split(' > ');
    const path = place.path(file.split(' [ ')[0] ?? file);
    tally.name(names.length === 0 ? path : fullName(path, barred ?? coloured, ...names));
  }

  return {
    read(line) {
      const folder = START.exec(line)?.[1];
      if (folder) place = start.within(folder);
      const [, section, size] = SECTION.exec(line) ?? [];
      if (section) isListing = true;
      if (section === 'Suites') tally.failures = Number(size);
      if (isListing) readFailure(line);

      if (/^No test files found, exiting with code \d$/.test(line)) report('Vitest', new Tally());
      if (followsFiles && /^ +Tests {2}(no tests|.*\(\d+\))$/.test(line)) {
        tally.ran = numberOf('passed', line) + numberOf('failed', line);
        tally.failures += numberOf('failed', line);
        report('Vitest', tally);
        tally = new Tally();
        isListing = false;
      }
      followsFiles = line.startsWith(' Test Files  ');
    },
  };
}
