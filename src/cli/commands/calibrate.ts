import { printChart } from '../../../ui/bar-chart.ts';
import { confirm } from '../../../ui/terminal/ask.ts';
import { UsageError } from '../../base/errors.ts';
import { estimate } from '../../calibration/estimate.ts';
import { type Cases, findCases } from '../../calibration/find-cases.ts';
import { type Ending, lockCalibration, runTrials } from '../../calibration/run-trials.ts';
import { resultOf, type Scores, score } from '../../calibration/score.ts';
import { calibrationHome, judgesOf, type Trial, trialsOf } from '../../calibration/trial.ts';
import type { Plan } from '../../engine/plan.ts';
import { EXIT } from '../../engine/state/status.ts';
import { findChange } from '../../host/launch/change.ts';
import { budgetNotices, commandNotices } from '../../host/launch/notices.ts';
import { planRun, requireRepository } from '../../host/launch/planning.ts';
import { requireOperator } from '../../host/operator.ts';
import { kinshipWarnings } from '../../host/roster.ts';
import {
  calibrationChart,
  caseSection,
  launchSections,
  NOISY_LABELS,
} from '../../reports/calibration-chart.ts';
import { jsonLine, oneLine } from '../../reports/plain.ts';
import { removeFolder } from '../../workspace/folders.ts';
import type { RunFlags } from '../flags.ts';
import { requestFrom } from '../launch/start.ts';

export interface CalibrateFlags extends RunFlags {
  cases: number;
  fresh?: boolean;
}

const EXIT_BY_ENDING: Record<Ending, number> = {
  finished: 0,
  budget: EXIT.limit,
  'time-limit': EXIT.limit,
  stopped: EXIT.stopped,
};

export async function calibrate(flags: CalibrateFlags): Promise<number> {
  requireOperator();
  const { root } = await requireRepository(process.cwd());
  if (process.stderr.isTTY) console.error('Looking for bugs in the history…');
  const cases = await findCases(root, flags.cases);
  const plan = await planReviews(root, cases, flags);
  // The oldest first, so that no judge's review comes after one of later files.
  const commits = [...cases.bugs.map(({ commit }) => commit), ...cases.controls];
  commits.sort((one, other) => other.place - one.place);

  const lock = flags.dryRun ? null : lockCalibration(root);
  try {
    const byCommit = commits.map((commit) => trialsOf(plan, commit, { isFresh: flags.fresh ?? false }));
    const trials = byCommit.flat();
    const scores = (): Scores => score(cases, judgesOf(plan), trials);
    const estimates = estimate(plan, trials);
    const launch = launchSections(plan, scores(), estimates);
    const asJson = (ending: Ending | null): string =>
      jsonLine({
        v: 1,
        ...scores(),
        ending,
        estimate: estimates,
        records: calibrationHome(root),
        note: NOISY_LABELS,
      });

    if (flags.dryRun) {
      if (flags.json) console.log(asJson(null));
      else printChart([...launch, caseSection(scores()), { notes: [NOISY_LABELS] }]);
      return 0;
    }
    // With --json, standard output holds nothing but the result.
    const progress = flags.json ? process.stderr : process.stdout;
    if (estimates.some(({ reviews }) => reviews > 0)) {
      printChart([...launch, {}], progress);
      if (!(await isApproved(flags))) {
        console.log('Nothing was started.');
        return EXIT.stopped;
      }
    }
    // A kill must not bring back the reviews that were given up.
    if (flags.fresh) for (const { records } of trials) await removeFolder(records.folder);
    const ending = await runTrials(plan, byCommit, (given, number) =>
      progress.write(`${progressLine(given, cases, `${number}/${byCommit.length}`)}\n`),
    );
    if (flags.json) console.log(asJson(ending));
    else printChart([{}, ...calibrationChart(scores(), ending)]);
    return EXIT_BY_ENDING[ending] || (isIncomplete(trials) ? EXIT.failure : 0);
  } finally {
    lock?.release();
  }
}

/** The plan of `enbanc review`, less the checks and the set-up, which are written for today's files. */
async function planReviews(root: string, { bugs }: Cases, flags: CalibrateFlags): Promise<Plan> {
  const plan = await planRun({
    ...requestFrom(flags),
    protocol: 'review',
    task: '',
    cwd: process.cwd(),
    change: await findChange(root, { commit: bugs[0]?.commit.id }),
    // The judges to measure are today's, whatever that commit did to the config.
    configRoot: root,
    // No review takes place in the checkout, so a run may be at work there.
    worktree: true,
  });
  const bare = { ...plan, checks: [], workspace: { copy: [], setup: null } };
  const jury = { ...bare, seats: judgesOf(plan).map((judge) => ({ ...judge, fallback: [] })) };
  // What the plan says of its one change and of an author does not hold here.
  const billing = plan.notices.filter((notice) => notice.includes(' is billed to '));
  const ofAuthor = kinshipWarnings(plan, plan.seats);
  return {
    ...bare,
    notices: [...commandNotices(jury), ...billing, ...(await budgetNotices(jury))],
    warnings: plan.warnings.filter((warning) => !ofAuthor.includes(warning)),
  };
}

async function isApproved({ yes, json, headless }: CalibrateFlags): Promise<boolean> {
  if (yes) return true;
  if (!json && !headless && process.stdin.isTTY && process.stdout.isTTY) return confirm('Start?');
  throw new UsageError(
    'Nothing was started: these reviews cost money, and there is no terminal to ask in. Add --yes to start them.',
  );
}

function progressLine(trials: Trial[], { bugs }: Cases, count: string): string {
  const id = trials[0]?.commit.id ?? '';
  const bug = bugs.find(({ commit }) => commit.id === id);
  const results = trials.map((trial) => `${trial.judge.role} ${resultOf(trial, bug)}`);
  return oneLine(`${count} ${id.slice(0, 7)}: ${results.join(', ')}`, 80);
}

/** A few failed reviews still leave a result. A judge that has none, or that could not go on, does not. */
function isIncomplete(trials: Trial[]): boolean {
  const hasVerdict = (role: string): boolean =>
    trials.some(({ judge, outcome }) => judge.role === role && outcome.state === 'judged');
  return trials.some(
    ({ judge, outcome }) =>
      outcome.state === 'new' || outcome.state === 'unfinished' || !hasVerdict(judge.role),
  );
}
