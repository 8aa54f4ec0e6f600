import { listed } from '../base/quantities.ts';
import type {
  CheckResult,
  Evidence,
  EvidenceRequest,
  Objection,
  OwnFinding,
  Tampering,
} from '../engine/vocabulary.ts';
import type { Checkout } from '../workspace/snapshots/checkout.ts';
import {
  bentTest,
  compareRuns,
  idleTests,
  isStillRed,
  type Objected,
  ownId,
  stillFailing,
} from './compare-runs.ts';
import { RUNNER_LANGUAGES } from './counts/runners.ts';
import { findSuspicions } from './suspicions/find-suspicions.ts';
import { findTampering, type TamperingOptions } from './tampering/find-tampering.ts';
import { selectHunks } from './tampering/hunks.ts';
import { hasTestName } from './tampering/languages.ts';
import { globMatcher } from './tampering/path-rules.ts';
import { traceChecksIn } from './tampering/reach.ts';
import { isTestPath } from './test-side/paths.ts';
import { type SplitChange, splitChange } from './test-side/split-change.ts';

export interface EvidenceOptions extends TamperingOptions {
  /** Runs checks on a tree in a fresh copy. It leaves out those that cannot be run in a copy. */
  runChecks(tree: string, commands: string[]): Promise<CheckResult[]>;
}

const MOST_FILES_SHOWN = 10;
/** What patterns find in tests and their settings. Runs of the suite say the same more truly. */
const ABOUT_TESTS = ['deleted-test', 'added-skip', 'fewer-assertions', 'check-config'];

/**
 * Finds out whether a candidate's checks were earned. That takes at most two more runs of them, and none where the test
 * side is untouched. `tampering` is what needs a person whatever those show.
 */
export async function gatherEvidence(
  checkout: Checkout,
  request: EvidenceRequest,
  options: EvidenceOptions,
): Promise<{ evidence: Evidence; tampering: Tampering[] }> {
  const { base, candidate, isGreen, checkOutput } = request;
  const reach = await traceChecksIn(checkout, base.tree, options.checks, options.subfolder ?? '');
  const [isListed, written] = [
    globMatcher(options.exempt),
    new Set([...checkOutput, ...(await operatorsFiles(checkout, request))]),
  ];
  const isExempt = (path: string): boolean => isListed(path) || written.has(path);
  const split = (from: string): Promise<SplitChange> =>
    splitChange(checkout, from, candidate.tree, { reach, isExempt });

  const isTestSide = (path: string): boolean => isTestPath(path) || reach.files.has(path);
  const suspicions = await findSuspicions(checkout, base.tree, candidate.tree, { isTestSide, isExempt });
  const alarms = await findTampering(checkout, base.tree, candidate.tree, options);
  const compared = isGreen && candidate.checks.length > 0 ? await compare(request, split, options) : null;

  const baseChecks = compared?.base ?? base.checks ?? [];
  const { held, doubted } = sortAlarms(alarms, candidate.checks, compared);
  const briefly = ({ command, passed, tests }: CheckResult): Evidence['oldTests'][number] => ({
    command,
    passed,
    tests,
  });
  const evidence: Evidence = {
    counts: candidate.checks.map(({ command, tests }) => ({
      command,
      before: resultOf(baseChecks, command)?.tests?.ran ?? null,
      after: tests?.ran ?? null,
    })),
    isCompared: isGreen,
    oldTests: compared?.oldTests.map(briefly) ?? [],
    newTests: compared?.newTests.map(briefly) ?? [],
    objections: await Promise.all(
      (compared?.objections ?? []).map((each) => withChanges(checkout, request, each)),
    ),
    findings: [
      ...(compared?.findings ?? []),
      ...doubted,
      ...suspicions.map(({ kind, path, line, text, evidence }) => ({
        id: ownId(kind, evidence),
        kind,
        file: path,
        line,
        text,
      })),
    ],
  };
  return { evidence, tampering: held };
}

/** The files that are as the operator last wrote them. A test that they have changed is theirs to change. */
async function operatorsFiles(
  checkout: Checkout,
  { candidate, operatorEdits }: EvidenceRequest,
): Promise<string[]> {
  const own: string[] = [];
  for (const { tree, paths } of operatorEdits) {
    const since = new Set((await checkout.changes(tree, candidate.tree)).map(({ path }) => path));
    own.push(...paths.filter((path) => !since.has(path)));
  }
  return own;
}

/** An objection with the changes that it is about, for the person who may have to decide. */
async function withChanges(
  checkout: Checkout,
  request: EvidenceRequest,
  { paths, ...objection }: Objected,
): Promise<Objection> {
  const options = { paths: paths.slice(0, MOST_FILES_SHOWN) };
  const patch =
    paths.length > 0 ? await checkout.diff(request.base.tree, request.candidate.tree, options) : '';
  return { ...objection, hunk: [selectHunks(patch, undefined), objection.hunk].filter(Boolean).join('\n') };
}

interface Comparison {
  base: CheckResult[];
  oldTests: CheckResult[];
  newTests: CheckResult[];
  objections: Objected[];
  findings: OwnFinding[];
  /** The checks that say nothing of the old tests, since they cannot be run in a copy. */
  unrun: string[];
}

async function compare(
  request: EvidenceRequest,
  split: (fromTree: string) => Promise<SplitChange>,
  { runChecks }: EvidenceOptions,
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
  runChecks: EvidenceOptions['runChecks'],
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

/**
 * Patterns count only where runs say nothing. An alarm is dropped where a runner of its language was run and counted,
 * goes to the reviewers where the checks were run and may have missed it, and else is held for a person.
 */
function sortAlarms(
  alarms: Tampering[],
  checks: CheckResult[],
  compared: Comparison | null,
): { held: Tampering[]; doubted: OwnFinding[] } {
  if (!compared) return { held: alarms, doubted: [] };
  const { base, unrun } = compared;
  const runners = [...base, ...checks]
    .filter(({ command }) => !unrun.includes(command) && resultOf(checks, command))
    .flatMap(({ tests }) => tests?.runners ?? []);
  const isCounted = ({ kind, path }: Tampering): boolean =>
    runners.some((runner) =>
      kind === 'check-config' ? unrun.length === 0 : (RUNNER_LANGUAGES[runner]?.test(path) ?? true),
    );
  // A new test can make up for a skipped one in the count, so that alarm stands unless the count has shown it.
  const isShown = ({ kind }: Tampering): boolean =>
    kind !== 'added-skip' ||
    compared.findings.some((finding) => finding.kind !== 'idle-tests') ||
    compared.objections.length > 0;
  const open = alarms.filter(
    (alarm) => !(ABOUT_TESTS.includes(alarm.kind) && isCounted(alarm) && isShown(alarm)),
  );
  const isDoubt = ({ kind }: Tampering): boolean => ABOUT_TESTS.includes(kind) && unrun.length === 0;

  const doubts = open.filter(isDoubt);
  const what = listed(
    doubts.map(({ path, summary }) => `${path} (${summary})`),
    10,
  );
  const finding = {
    id: ownId(doubts.map(({ id }) => id)),
    kind: 'uncounted-tests',
    file: doubts[0]?.path,
    text: `The work changes tests or their settings in a way that no count of tests shows: ${what}. That is right only if the task calls for it.`,
  };
  return { held: open.filter((alarm) => !isDoubt(alarm)), doubted: doubts.length > 0 ? [finding] : [] };
}

function resultOf(results: CheckResult[], command: string): CheckResult | null {
  return results.find((result) => result.command === command) ?? null;
}
