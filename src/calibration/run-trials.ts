import { UsageError } from '../base/errors.ts';
import type { Plan } from '../engine/plan.ts';
import { STOP_SIGNALS } from '../host/launch/new-run.ts';
import { holderOf, type Lock, tryLock } from '../runs/lock.ts';
import { RunRecords } from '../runs/records.ts';
import { listFolder, removeFolder } from '../workspace/folders.ts';
import { calibrationHome, runTrial, type Trial } from './trial.ts';

/** Why a calibration ended. */
export type Ending = 'finished' | 'budget' | 'time-limit' | 'stopped';

/** A judge that fails in one of these ways will fail on every commit. */
const LASTING_FAILURES = ['not-started', 'login', 'quota', 'rate-limit', 'dialog'];

/** Two calibrations of one project would pay for the same reviews. */
export function lockCalibration(root: string): Lock {
  const folder = `${calibrationHome(root)}/lock`;
  const lock = tryLock(folder, { run: 'calibrate', socket: null });
  if (lock) return lock;
  throw new UsageError(
    `A calibration of this project is at work (pid ${holderOf(folder)?.pid}). Wait for it, or end it.`,
  );
}

/**
 * Has the judges of each commit review it side by side, one commit after the other, and sets each trial's outcome.
 * The limits count the reviews that are taken over too, as those of a resumed run do.
 */
export async function runTrials(
  plan: Plan,
  byCommit: Trial[][],
  onCommit: (trials: Trial[], number: number) => void,
): Promise<Ending> {
  let isStopped = false;
  const stop = (): void => {
    isStopped = true;
  };
  const unable = new Set<string>();
  // A calibration that was killed has left its last commit's files, and those may be later history.
  const home = calibrationHome(plan.repository.root);
  await removeFolder(`${home}/repositories`);
  for (const { name } of await listFolder(home, 'runs'))
    await removeFolder(new RunRecords(`${home}/runs/${name}`).copies);

  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    for (const [index, trials] of byCommit.entries()) {
      const open = trials.filter(({ outcome, judge }) => !outcome.isFinal && !unable.has(judge.role));
      if (open.length === 0) continue;
      // A judge's first review may cost anything, so under a budget no other is paid for beside it.
      const hasPrices = open.every(({ judge }) => reviewsBy(judge, byCommit).length > 0);
      for (const group of hasPrices || plan.caps.budgetUsd === null ? [open] : open.map((trial) => [trial])) {
        const limit = reachedLimit(plan, byCommit, group);
        if (limit) return limit;
        // No review may be left running when another throws.
        const results = await Promise.allSettled(
          group.map(async (trial) => {
            trial.outcome = await runTrial(plan, trial, () => isStopped);
            if (LASTING_FAILURES.includes(trial.outcome.failure?.kind ?? '')) unable.add(trial.judge.role);
          }),
        );
        if (isStopped) return 'stopped';
        for (const result of results) if (result.status === 'rejected') throw result.reason;
      }
      onCommit(trials, index + 1);
    }
    return 'finished';
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

/** The budget must have room for the next reviews, each at the price of its judge's dearest so far. */
function reachedLimit({ caps }: Plan, byCommit: Trial[][], next: Trial[]): Ending | null {
  const costOf = ({ outcome }: Trial): number => outcome.costUsd ?? 0;
  const spent = byCommit.flat().reduce((sum, trial) => sum + costOf(trial), 0);
  const needed = next.reduce(
    (sum, { judge }) => sum + Math.max(0, ...reviewsBy(judge, byCommit).map(costOf)),
    0,
  );
  // Ten times 0.1 is a little less than 1, and three times 0.1 a little more than 0.3.
  const left = (caps.budgetUsd ?? Infinity) - spent;
  if (left < 1e-9 || needed > left + 1e-9) return 'budget';
  const longest = (trials: Trial[]): number => Math.max(...trials.map(({ outcome }) => outcome.timeMs));
  const workedMs = byCommit.reduce((sum, trials) => sum + longest(trials), 0);
  return caps.totalMs !== null && workedMs >= caps.totalMs ? 'time-limit' : null;
}

function reviewsBy({ role }: Trial['judge'], byCommit: Trial[][]): Trial[] {
  return byCommit.flat().filter(({ judge, outcome }) => judge.role === role && outcome.state === 'judged');
}
