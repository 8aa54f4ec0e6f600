import type { CheckResult, EvidenceRequest, OwnFinding } from '../engine/evidence-vocabulary.ts';
import { bentTest, compareRuns, idleTests, isStillRed, type Objected, stillFailing } from './compare-runs.ts';
import { hasTestName } from './tampering/languages.ts';
import type { SplitChange } from './test-side/split-change.ts';

/** Runs checks on a tree in a fresh copy. It leaves out those that cannot be run in a copy. */
export type RunChecks = (tree: string, commands: string[]) => Promise<CheckResult[]>;

export interface Comparison {
  base: CheckResult[];
  oldTests: CheckResult[];
  newTests: CheckResult[];
  objections: Objected[];
  findings: OwnFinding[];
  /** The checks that say nothing of the old tests, since they cannot be run in a copy. */
  unrun: string[];
}

/** Runs the checks of a green candidate on at most two mixes of its files with earlier ones, and compares all their results. */
export async function crossRun(
  request: EvidenceRequest,
  split: (fromTree: string) => Promise<SplitChange>,
  runChecks: RunChecks,
): Promise<Comparison> {
  const { candidate, earlierReds, isAmended } = request;
  const commands = candidate.checks.map(({ command }) => command);
  const change = await split(request.base.tree);
  const { testSide } = change;
  const base = request.base.checks ?? (await runChecks(request.base.tree, commands));
  // Where only the test side has changed, the old tests on this source are the base, and green there is green here.
  const isKnown = (command: string): boolean =>
    !change.changesSource && resultOf(base, command)?.passed === true;
  const asked = testSide.length > 0 ? commands.filter((command) => !isKnown(command)) : [];
  const oldTests = asked.length > 0 ? await runChecks(await change.withOldTests(), asked) : [];

  const seen = candidate.checks.map((check) =>
    compareRuns(
      { base: resultOf(base, check.command), candidate: check, oldTests: resultOf(oldTests, check.command) },
      testSide,
    ),
  );
  const objections = seen.flatMap((each) => each.objections);
  const findings = seen.flatMap((each) => each.findings);
  const unrun = asked.filter((command) => !resultOf(oldTests, command));
  const comparison = { base, oldTests, newTests: [], objections, findings, unrun };
  if (objections.length > 0) return comparison;

  // The second run goes to a test that was red earlier in the work, or else to the new tests.
  const lastRed = await chooseRed(earlierReds, split);
  const bent = lastRed && (await bentSince(lastRed.red, lastRed.since, oldTests, runChecks));
  if (bent) return { ...comparison, objections: bent };
  if (isAmended || !change.addsCode || !addsTests(base, candidate.checks, change)) return comparison;
  const counted = candidate.checks.filter(({ tests }) => tests).map(({ command }) => command);
  const newTests = await runChecks(await change.withNewTests(), counted.length > 0 ? counted : commands);
  return { ...comparison, newTests, findings: [...findings, ...idleTests(newTests, base, testSide)] };
}

/** The earliest red candidate whose tests have been edited since, as a later one may have the bent test already. Else the last. */
async function chooseRed(
  reds: EvidenceRequest['earlierReds'],
  split: (fromTree: string) => Promise<SplitChange>,
): Promise<{ red: EvidenceRequest['earlierReds'][number]; since: SplitChange } | null> {
  for (const red of reds) {
    const since = await split(red.tree);
    if (red === reds.at(-1) || since.testSide.some(({ isAdded }) => !isAdded)) return { red, since };
  }
  return null;
}

/** The checks that only edits to the test side have turned green since an earlier candidate. Null if none was run for that. */
async function bentSince(
  { checks, byReviewer }: EvidenceRequest['earlierReds'][number],
  since: SplitChange,
  oldTests: CheckResult[],
  runChecks: RunChecks,
): Promise<Objected[] | null> {
  // An author may change a test of the base's that its work has broken: the reviewers rule on that. Nobody would rule
  // on a reviewer's own change.
  const isRuledOn = (red: CheckResult): boolean => {
    const old = resultOf(oldTests, red.command);
    return (
      !byReviewer &&
      old?.passed === false &&
      stillFailing(red, old).length === (red.tests?.failed.length ?? 0)
    );
  };
  // Beside a suite that is counted, a check that is not is a linter or a compiler, and tests may be mended for those.
  const hasCounts = checks.some(({ tests }) => tests);
  const red = checks.filter((check) => !check.passed && !isRuledOn(check) && (check.tests || !hasCounts));
  if (red.length === 0 || since.testSide.length === 0) return null;

  const again = await runChecks(
    await since.withOldTests(),
    red.map(({ command }) => command),
  );
  return red.flatMap((check) => {
    const rerun = resultOf(again, check.command);
    return rerun && !isRuledOn(rerun) && isStillRed(check, rerun, since.testSide)
      ? bentTest(check, rerun, since.testSide)
      : [];
  });
}

function addsTests(base: CheckResult[], candidate: CheckResult[], { testSide }: SplitChange): boolean {
  if (!testSide.some(({ kind }) => kind !== 'settings')) return false;
  const counted = candidate.filter(({ tests }) => tests);
  if (counted.length === 0) return testSide.some(({ path, isAdded }) => isAdded && hasTestName(path));
  return counted.some(({ command, tests }) => (tests?.ran ?? 0) > (resultOf(base, command)?.tests?.ran ?? 0));
}

export function resultOf(results: CheckResult[], command: string): CheckResult | null {
  return results.find((result) => result.command === command) ?? null;
}
