import { listed } from '../base/quantities.ts';
import type {
  CheckResult,
  Evidence,
  EvidenceRequest,
  Objection,
  OwnFinding,
} from '../engine/evidence-vocabulary.ts';
import type { Checkout } from '../workspace/snapshots/checkout.ts';
import { type Objected, ownId } from './compare-runs.ts';
import { RUNNER_LANGUAGES } from './counts/runners.ts';
import { type Comparison, crossRun, type RunChecks, resultOf } from './cross-run.ts';
import { findSuspicions } from './suspicions/find-suspicions.ts';
import { findTampering, type Tampering, type TamperingOptions } from './tampering/find-tampering.ts';
import { selectHunks } from './tampering/hunks.ts';
import { globMatcher } from './tampering/path-rules.ts';
import { traceChecksIn } from './tampering/reach.ts';
import { isTestPath } from './test-side/paths.ts';
import { type SplitChange, splitChange } from './test-side/split-change.ts';

export interface EvidenceOptions extends TamperingOptions {
  runChecks: RunChecks;
}

const MOST_FILES_SHOWN = 10;
/** What patterns find in tests and their settings. */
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
  const compared =
    isGreen && candidate.checks.length > 0 ? await crossRun(request, split, options.runChecks) : null;

  const baseChecks = compared?.base ?? base.checks ?? [];
  const { held, doubted } = sortAlarms(alarms, candidate.checks, compared, isExempt);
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

/**
 * An alarm about tests is dropped where counted runs have shown the same, or where those tests were only rewritten.
 * It goes to the reviewers where the checks were run and may have missed it, and else is held for a person.
 */
function sortAlarms(
  alarms: Tampering[],
  checks: CheckResult[],
  compared: Comparison | null,
  isExempt: (path: string) => boolean,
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
  // A new test can make up for a lost one in the count, and no count shows a lost assertion.
  const hasDropped = compared.findings.some(({ kind }) => kind === 'dropped-tests');
  const isSettled = ({ kind, path, isRewritten }: Tampering): boolean =>
    kind === 'check-config' ||
    compared.objections.length > 0 ||
    (hasDropped && kind !== 'fewer-assertions') ||
    isRewritten ||
    isExempt(path);
  const open = alarms.filter(
    (alarm) => !(ABOUT_TESTS.includes(alarm.kind) && isCounted(alarm) && isSettled(alarm)),
  );
  const isDoubt = (alarm: Tampering): boolean =>
    ABOUT_TESTS.includes(alarm.kind) && (unrun.length === 0 || isCounted(alarm));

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
