import type { Reader, ReaderContext } from '../reader.ts';
import { numberOf, Tally } from '../tally.ts';

interface Run {
  /** Something that only pytest prints has been seen. */
  isKnown?: boolean;
  /** With its header, pytest puts file names before the marks, and they cannot be counted. */
  hasHeader?: boolean;
  section?: string;
  /** What a failed test printed may be another session of pytest's. */
  hasCaptured?: boolean;
  /** The tests with a line of their own in the short summary. */
  listed: Tally;
  /** The tests that only a subtest's line names. pytest counts each subtest as failed, and the test as passed. */
  withFailedSubtests: Tally;
  failedSubtests: number;
  /** The titles of the tracebacks, for when `-r` leaves failures out of the short summary. */
  titles: Tally;
  /** The marks of the progress lines, which are all that `-qq` prints. */
  marks?: { passed: number; failed: number; errors: number; isComplete: boolean };
}

const SECTION = /^=+ (test session starts|short test summary info|FAILURES|ERRORS) =+$/;
const SUMMARY = /^(=+ )?(\S.*) in \d+\.\d\d(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/;
const OUTCOME = /^(\d+ (passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)|no tests ran)$/;
const COLLECTED = /^(no|[\d/]+) tests? collected\b/;
const PROGRESS = /^([.FEsxXRu,-]+) +\[ *(\d+)%\]$/;

export function pytestReader({ place, report }: ReaderContext): Reader {
  let run = newRun();
  let nestedSessions = 0;

  function readListed(line: string): void {
    const id = /^(?:FAILED|ERROR) ([^\s(].*)$/.exec(line)?.[1];
    if (id) run.listed.name(pathOf(id));
    const start = line.startsWith('SUBFAILED') ? line.lastIndexOf(' ', line.indexOf('::')) : -1;
    if (start === -1) return;
    run.failedSubtests++;
    run.withFailedSubtests.name(pathOf(line.slice(start + 1)));
  }

  function pathOf(idAndMessage: string): string {
    const [file = '', ...names] = withoutMessage(idAndMessage).split('::');
    return [place.path(file), ...names].join('::');
  }

  function readProgress(marks: string, percent: string): void {
    if (run.marks?.isComplete || run.section === 'short test summary info') flushMarks();
    const count = (mark: string): number => marks.split(mark).length - 1;
    const { passed = 0, failed = 0, errors = 0 } = run.marks ?? {};
    run.isKnown = true;
    run.marks = {
      passed: passed + count('.'),
      failed: failed + count('F'),
      errors: errors + count('E'),
      isComplete: percent === '100',
    };
  }

  function flushMarks(): void {
    if (run.marks && !run.hasHeader) finish(run.marks.passed, run.marks.failed, run.marks.errors);
    run = newRun();
  }

  function finish(passed: number, failed: number, errors: number): void {
    const tally = run.listed;
    tally.ran = passed + failed;
    tally.failures = failed + errors;
    for (const name of run.withFailedSubtests.names) tally.fail(name);
    if (tally.names.size === 0 && tally.failures > 0) for (const name of run.titles.names) tally.name(name);
    report('pytest', tally);
    run = newRun();
  }

  function readSummary(rule: string | undefined, summary: string): void {
    const hasVerdicts = /\d (passed|failed|errors?|warnings?)\b/.test(summary);
    if (hasVerdicts && !rule && !run.isKnown) return;
    // The marks were those of an earlier run, under `-qq`.
    if (!hasVerdicts && run.marks?.passed) flushMarks();
    const failed = Math.max(numberOf('failed', summary) - run.failedSubtests, 0);
    finish(numberOf('passed', summary), failed, numberOf('errors?', summary));
  }

  return {
    read(line) {
      const section = SECTION.exec(line)?.[1];
      const [, rule, summary = ''] = SUMMARY.exec(line) ?? [];
      const isSummary = OUTCOME.test(summary.split(', ')[0] ?? '') || COLLECTED.test(summary);
      if (section === 'test session starts' && run.hasCaptured) nestedSessions++;
      if (nestedSessions > 0) {
        if (isSummary) nestedSessions--;
        return;
      }
      if (isSummary) return readSummary(rule, summary);
      if (section === 'test session starts') {
        flushMarks();
        run.hasHeader = true;
      }
      if (section) Object.assign(run, { section, isKnown: true, hasCaptured: false });
      else if (run.section === 'short test summary info') readListed(line);
      if (/^-+ Captured std/.test(line)) run.hasCaptured = true;
      const title = run.section && /^_+ (?:ERROR collecting |ERROR at \w+ of )?([^_ ].*) _+$/.exec(line)?.[1];
      if (title) run.titles.name(title);
      const [, marks, percent] = PROGRESS.exec(line) ?? [];
      if (marks && percent && !run.hasCaptured) readProgress(marks, percent);
      else if (/^[.FEsxX]+$/.test(line)) run.isKnown = true;
    },
    end: flushMarks,
  };
}

/** A dash sets off the message, but a test's parameters may hold one too. */
function withoutMessage(text: string): string {
  const [beforeDash = ''] = text.split(' - ', 1);
  if (!beforeDash.includes('[')) return beforeDash;
  const end = text.indexOf('] - ');
  return end === -1 ? text : text.slice(0, end + 1);
}

function newRun(): Run {
  return { listed: new Tally(), withFailedSubtests: new Tally(), failedSubtests: 0, titles: new Tally() };
}
