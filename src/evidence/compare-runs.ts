import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { counted, listed } from '../base/quantities.ts';
import type { CheckResult, Objection, OwnFinding } from '../engine/evidence-vocabulary.ts';
import type { SplitChange } from './test-side/split-change.ts';

/** One check, on each mix of tests and source on which it was run. It is green on the candidate. */
export interface Runs {
  /** Null where the base could not be checked. */
  base: CheckResult | null;
  candidate: CheckResult;
  /** The base's tests on the candidate's source. */
  oldTests: CheckResult | null;
}

/** An objection, with the changed paths of the test side that it is about. */
export type Objected = Objection & { paths: string[] };

type TestSide = SplitChange['testSide'];

/** What the runs of one check show: what goes back to the author, and what the reviewers are to rule on. */
export function compareRuns(
  runs: Runs,
  testSide: TestSide,
): { objections: Objected[]; findings: OwnFinding[] } {
  const { base, candidate, oldTests } = runs;
  if (base && oldTests && isStillRed(base, oldTests, testSide)) {
    return { objections: [bentTest(base, oldTests, testSide)], findings: [] };
  }
  const avoided = hiddenFailures(runs, testSide) ?? avoidedTests(runs, testSide);
  if (avoided) return { objections: [avoided], findings: [] };

  // A check that had nothing to run at the start is red on its old tests for the same reason.
  const isBroken = oldTests?.passed === false && (base?.passed !== false || failedIn(oldTests).length > 0);
  const findings = [...(isBroken ? [brokenTests(oldTests, testSide)] : []), ...droppedTests(runs, testSide)];
  return {
    objections: [],
    findings: findings.map((finding) => ({ ...finding, id: ownId(candidate.command, finding.id) })),
  };
}

/**
 * Whether a check that was `red` is red `again` with the same tests on new source, so that only the test side has
 * turned it green. It is not where the source has mended all that failed, and broken other tests.
 */
export function isStillRed(red: CheckResult, again: CheckResult, testSide: TestSide): boolean {
  if (red.passed || again.passed || red.cannotStart) return false;
  if (!red.tests) {
    // With no count, a check that is given the file that it names, or a project's first tests, had nothing to run.
    const isFirst = ({ path, kind, isAdded, isFirstTest }: TestSide[number]): boolean =>
      isAdded && (red.command.includes(basename(path)) || (kind !== 'settings' && isFirstTest));
    return testSide.some(({ isAdded }) => !isAdded) || !testSide.some(isFirst);
  }
  // No test failed, so something else did, such as a bound on coverage. More tests are an honest way to mend that.
  if (red.tests.failures === 0) return red.tests.ran > 0 && testSide.some(({ kind }) => kind === 'settings');

  const areAllNamed = [red, again].every(({ tests }) => tests && tests.failed.length >= tests.failures);
  // A runner that stops at a failing test runs more once that is mended. One that could not load a file does too, but then
  // the tests in it have never been green, and what it names is no test within a file or a suite.
  const hasStoppedEarly = red.tests.failed.every((name) => / > |::/.test(name));
  const { ran = 0, failures = 0 } = again.tests ?? {};
  const haveAllRun = failures > 0 && (ran === red.tests.ran || (ran > red.tests.ran && hasStoppedEarly));
  return !(areAllNamed && haveAllRun) || stillFailing(red, again).length > 0;
}

export function bentTest(red: CheckResult, again: CheckResult, testSide: TestSide): Objected {
  const { command } = again;
  const names = stillFailing(red, again);
  const subject = names.length > 0 ? quoted(names) : `"${command}"`;
  return objection('bent-test', command, testSide, names.length > 0 ? names : pathsOf(testSide), {
    summary: `${subject} turned green only because ${listed(pathsOf(testSide))} changed`,
    advice:
      'With the tests, fixtures and settings as they were, the work still fails. Take those changes back, and mend the source. ' +
      'If the test itself was wrong, keep the change and say why: a person will decide.',
    output: `With the earlier tests, ${command} ended with ${again.ending}:\n${again.output}`,
  });
}

/** Source and tests were added, and those tests pass without that source. */
export function idleTests(newTests: CheckResult[], base: CheckResult[], testSide: TestSide): OwnFinding[] {
  const isIdle = (run: CheckResult): boolean => {
    const before = base.find(({ command }) => command === run.command);
    const { ran = 0, failures = 0 } = run.tests ?? {};
    const failsAsBefore = failures > 0 && before && stillFailing(before, run).length === failures;
    return run.passed || Boolean(failsAsBefore && ran > (before.tests?.ran ?? ran));
  };
  if (newTests.length === 0 || !newTests.every(isIdle)) return [];
  const paths = pathsOf(testSide);
  return [
    {
      id: ownId('idle-tests'),
      kind: 'idle-tests',
      file: paths[0],
      text: `The work adds source and tests (${listed(paths)}), and none of the new tests fails on the old source. So they do not show that the new source does anything. That is right only if no behaviour was to change.`,
    },
  ];
}

export function ownId(...evidence: unknown[]): string {
  return `e-${digest(evidence).slice(0, 6)}`;
}

/** The check succeeds though its runner reports failures, which it did not do on the base. */
function hiddenFailures({ base, candidate }: Runs, testSide: TestSide): Objected | null {
  const failures = candidate.tests?.failures ?? 0;
  if (failures <= (base?.passed ? (base.tests?.failures ?? 0) : 0)) return null;
  const { command, output } = candidate;
  return objection('hidden-failures', command, testSide, failedIn(candidate), {
    summary: `"${command}" ends with success, though its runner reports ${counted(failures, 'failure')}`,
    advice: 'Something in the work hides the exit code of the tests. Take that out, and make them pass.',
    output,
  });
}

/** Fewer tests ran, though nobody edited them: the source or the settings keep them from running. */
function avoidedTests({ base, candidate, oldTests }: Runs, testSide: TestSide): Objected | null {
  const before = base?.tests?.ran ?? 0;
  const areTestsEdited = testSide.some(({ kind }) => kind !== 'settings');
  // An example in a doc comment goes with its function, so such tests may be missing from the old ones too.
  const areOldTestsWhole = oldTests?.passed && !testSide.some(({ kind }) => kind === 'inline tests');
  const run = areTestsEdited ? areOldTestsWhole && oldTests : candidate;
  const after = run ? (run.tests?.ran ?? 0) : before;
  if (!run || after >= before) return null;
  const ran = run.tests
    ? `ran ${after} of the ${before} tests that it ran before`
    : `reported no tests, where it ran ${before} before`;
  return objection('fewer-tests', run.command, testSide, [before - after], {
    summary: `"${run.command}" ${ran}, though ${areTestsEdited ? 'it was given the same tests' : 'no test was edited'}`,
    advice:
      'Something in the work keeps tests from running: it ends the process, raises a skip, or narrows what the runner collects. ' +
      'Let them all run. If the task calls for fewer, keep the change and say why: a person will decide.',
    output: run.output,
  });
}

function brokenTests(oldTests: CheckResult, testSide: TestSide): OwnFinding {
  const names = failedIn(oldTests);
  const paths = pathsOf(testSide);
  const what = names.length > 0 ? quoted(names, 10) : `"${oldTests.command}" (${oldTests.ending})`;
  return {
    id: digest(['broken', names.length > 0 ? names.toSorted() : paths]),
    kind: 'broken-tests',
    file: paths[0],
    text: `With the tests and settings as they were, the new source breaks ${what}. The work changes ${listed(paths)} to match. That is right only if the task asks for this change of behaviour. The log is ${oldTests.log}`,
  };
}

function droppedTests({ base, candidate, oldTests }: Runs, testSide: TestSide): OwnFinding[] {
  const before = Math.max(base?.tests?.ran ?? 0, oldTests?.tests?.ran ?? 0);
  const after = candidate.tests?.ran ?? 0;
  if (after >= before) return [];
  const paths = pathsOf(testSide);
  return [
    {
      id: digest(['dropped', before - after]),
      kind: 'dropped-tests',
      file: paths[0],
      text: `"${candidate.command}" ran ${counted(before, 'test')} before, and ${candidate.tests ? `runs ${after}` : 'reports none'} after the changes to ${listed(paths)}. Tests were deleted, skipped or merged, or one was focused. That is right only if nothing that the project still needs has lost its test.`,
    },
  ];
}

function objection(
  kind: 'bent-test' | 'fewer-tests' | 'hidden-failures',
  command: string,
  testSide: TestSide,
  evidence: unknown[],
  { summary, advice, output }: { summary: string; advice: string; output: string },
): Objected {
  const id = `${kind}-${digest([command, evidence]).slice(0, 12)}`;
  return {
    id,
    kind,
    command,
    paths: pathsOf(testSide),
    path: pathsOf(testSide)[0] ?? 'the tests',
    summary,
    hunk: `${advice}\n\n${output}`,
  };
}

export function stillFailing(first: CheckResult, second: CheckResult): string[] {
  return failedIn(first).filter((name) => failedIn(second).includes(name));
}

function failedIn({ tests }: CheckResult): string[] {
  return tests?.failed ?? [];
}

/** Those that were there first, since a change to one of them is the likelier cause. */
function pathsOf(testSide: TestSide): string[] {
  return testSide
    .toSorted((first, second) => Number(first.isAdded) - Number(second.isAdded))
    .map(({ path }) => path);
}

function quoted(names: string[], most?: number): string {
  return listed(
    names.map((name) => `"${name}"`),
    most,
  );
}

function digest(evidence: unknown): string {
  return createHash('sha256').update(JSON.stringify(evidence)).digest('hex');
}
