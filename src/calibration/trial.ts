import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { RunLog } from '../engine/journal/run-log.ts';
import { type Plan, workFolder } from '../engine/plan.ts';
import type { Seat } from '../engine/vocabulary.ts';
import { hostRun } from '../host/host.ts';
import { findChange, stockTask } from '../host/launch/change.ts';
import { requireRepository } from '../host/launch/planning.ts';
import { sendCommand } from '../host/send-command.ts';
import { reapRun } from '../runs/leftovers.ts';
import { RunRecords, recordsHome } from '../runs/records.ts';
import { chooseWorkHome, workFolders } from '../runs/work-home.ts';
import { removeFolder, removeIfEmpty } from '../workspace/folders.ts';
import type { PastCommit } from './history.ts';
import { readOutcome, type TrialOutcome } from './outcome.ts';
import { makePastRepository } from './past-repository.ts';

/**
 * One judge's review of one commit. It is a run of `review` by itself, so that one judge's failure costs no other's
 * verdict, and a judge that is added later is the only one to be paid.
 */
export interface Trial {
  judge: Seat;
  commit: PastCommit;
  /** Its id comes from the commit and the judge, so a later calibration finds it. */
  records: RunRecords;
  outcome: TrialOutcome;
}

/** A project's trials have a home of records to themselves, where no other command looks. */
export function calibrationHome(root: string): string {
  return join(recordsHome(), 'calibrations', digest(root));
}

/** A trial for each judge of a review's plan, with what is known of it. It writes nothing. */
export function trialsOf(plan: Plan, commit: PastCommit, { isFresh }: { isFresh: boolean }): Trial[] {
  const home = calibrationHome(plan.repository.root);
  return judgesOf(plan).map((judge) => {
    const records = new RunRecords(join(home, 'runs', `review-${digest([commit.id, askedOf(plan, judge)])}`));
    return { judge, commit, records, outcome: readOutcome(isFresh ? null : records) };
  });
}

export function judgesOf({ seats }: Plan): Seat[] {
  return seats.filter(({ part }) => part === 'reviewer');
}

/** Starts a trial's run or resumes it, and hosts it until it ends or needs a person. */
export async function runTrial(plan: Plan, trial: Trial, isStopped: () => boolean): Promise<TrialOutcome> {
  const { records, commit } = trial;
  const past = join(realpathSync(records.home), 'repositories', records.id);
  await reapRun(records, null);
  try {
    await makePastRepository(plan.repository.root, commit, past);
    if (trial.outcome.state === 'new') await createTrial(plan, trial, past);
    else await sendCommand(records, { name: 'resume', caps: {}, agents: {} });
    if (isStopped()) return readOutcome(records);
    await hostRun({
      records,
      unattended: 'headless',
      expectsTerminal: false,
      notifies: false,
      loadScreen: () => Promise.reject(new Error('A calibration has no cockpit.')),
      onReady() {},
    });
  } finally {
    await removeFolder(past);
    await removeFolder(records.copies);
    await removeIfEmpty(workFolders(records));
  }
  const outcome = readOutcome(records);
  // They hold all the files of a commit, which would be later history for another trial.
  if (outcome.isFinal) for (const folder of [records.snapshots, records.scratch]) await removeFolder(folder);
  return outcome;
}

/** Takes today's judges, with today's config, to an old commit. */
async function createTrial(plan: Plan, { judge, commit, records }: Trial, past: string): Promise<void> {
  const change = await findChange(past, { commit: commit.id });
  const { command = [], ...agent } = plan.agents[judge.agent] ?? {};
  const planned: Plan = {
    ...plan,
    task: await stockTask(past, change),
    change,
    repository: await requireRepository(past),
    configFile: null,
    // A fallback would answer in the judge's name.
    seats: [
      ...plan.seats.filter(({ part }) => part === 'author'),
      { ...judge, fallback: [], interactive: false },
    ],
    agents:
      command.length > 0
        ? { [judge.agent]: { ...agent, command: command.map((word) => located(plan, word)) } }
        : {},
    skillMode: 'injection',
    caps: { ...plan.caps, budgetUsd: null, totalMs: null },
    notices: [],
    warnings: [],
  };
  await removeFolder(records.folder);
  mkdirSync(records.folder, { recursive: true, mode: 0o700 });
  chooseWorkHome(records);
  RunLog.create(records.journal, records.id, planned, []);
}

/** An agent's script may lie in the project, and an old commit has another version of it or none. */
function located(plan: Plan, word: string): string {
  const path = resolve(workFolder(plan), word);
  return /[./]/.test(word) && existsSync(path) && statSync(path).isFile() ? path : word;
}

/** All that decides what a judge is asked and who answers. Who else sits does not. */
function askedOf({ settings, agents, skills, fullAccess }: Plan, judge: Seat): string {
  const { role, kind, access, agent, model, focus } = judge;
  const methods = judge.skills.map((name) => skills[name]?.body);
  return JSON.stringify(
    [role, kind, access, agent, model, focus, methods, agents[agent], fullAccess, settings],
    (key, value) => (key === 'judge_types' || key === 'max_iterations' ? undefined : value),
  );
}

function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}
