import { randomInt } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorMessage, UsageError } from '../../base/errors.ts';
import type { EventBody } from '../../engine/journal/events.ts';
import { RunLog } from '../../engine/journal/run-log.ts';
import { type Plan, workFolder } from '../../engine/plan.ts';
import { discardRun, fileRun } from '../../runs/catalog.ts';
import { openCheckout, withRecords } from '../../runs/checkout.ts';
import { tryLock } from '../../runs/lock.ts';
import { RunRecords, recordsHome } from '../../runs/records.ts';
import { chooseWorkHome, workFolders } from '../../runs/work-home.ts';
import { discardCopies } from '../../workspace/copies/discard.ts';
import { Git } from '../../workspace/git/git.ts';
import { findOperation } from '../../workspace/git/position.ts';
import { destinationOf } from '../../workspace/paths.ts';
import { createWorktree, discardWorktree, firstCommit } from '../../workspace/worktrees/create.ts';
import { RunShell } from '../workspace/shell.ts';
import { findEarlierReview } from './earlier-review.ts';

/** No letters that read as digits. */
const ID_ALPHABET = 'abcdefghjkmnpqrstuvwxyz23456789';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface NewRun {
  plan: Plan;
  /** Makes a demo or a worktree belong to the project that it was started from. */
  cwd: string;
  inWorktree: boolean;
  /** What the command line has asked of the controls. */
  first: EventBody[];
  /** Stops the making of the worktree, as a signal to the process does. */
  signal?: AbortSignal;
}

/** Writes a run's first events, and then makes its worktree, so that a kill leaves nothing that no run owns. */
export async function createRun({ plan, cwd, inWorktree, first, signal }: NewRun): Promise<RunRecords> {
  const records = reserveRun(plan.change ? `review ${plan.change.name.split(' ').at(-1)}` : plan.task);
  const interruption = new AbortController();
  const interrupt = (): void =>
    interruption.abort(new Error('The run was stopped while its worktree was set up.'));
  // Until it lets go, the lock tells `clean` and `resume` that someone is at work on the run.
  const lock = inWorktree ? tryLock(records.lock, { run: records.id, socket: null }) : null;
  for (const name of STOP_SIGNALS) process.on(name, interrupt);
  signal?.addEventListener('abort', interrupt);
  try {
    const planned = plan.change ? { ...plan, earlier: findEarlierReview(plan) } : plan;
    const placed = inWorktree ? await placeInWorktree(planned, records) : planned;
    fileRun(records, [placed.repository.root, cwd]);
    RunLog.create(records.journal, records.id, placed, first);
    await finishSettingUp(records, placed, interruption.signal);
    return records;
  } catch (error) {
    await discardCopies(records.copies, workFolders(records));
    discardRun(records);
    throw new UsageError(errorMessage(error));
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, interrupt);
    lock?.release();
  }
}

/** Makes a run's worktree, unless that is done. What an earlier try left holds nobody's work yet. */
export async function finishSettingUp(records: RunRecords, plan: Plan, signal: AbortSignal): Promise<void> {
  if (!plan.worktree || !existsSync(records.settingUp)) return;
  const { origin, branch, startCommit } = plan.worktree;
  const path = plan.repository.root;
  const checkout = withRecords(openCheckout(records, plan), records, origin);
  await discardWorktree(origin, path, branch);
  await checkout.markStart();
  await createWorktree({
    checkout,
    path,
    branch,
    commit: startCommit,
    wishes: new RunShell(records, plan).wishes(signal),
  });
  if (plan.tasks && !signal.aborted) {
    // Each commit on the branch must be green by itself, so the tasks start without the user's uncommitted work.
    await new Git(path).text(['reset', '--quiet', '--hard']);
    await new Git(path).text(['clean', '--quiet', '--force', '-d']);
  }
  if (signal.aborted) await discardWorktree(origin, path, branch);
  signal.throwIfAborted();
  mkdirSync(workFolder(plan), { recursive: true });
  rmSync(records.settingUp);
}

/** A commit in the middle of a merge, a rebase or a bisect would become a part of that. */
export async function requireNoOperation({ commits, protocol, repository }: Plan): Promise<void> {
  const operation = commits === null ? null : await findOperation(repository.root);
  if (operation === null) return;
  throw new UsageError(
    `A ${operation} is under way in ${repository.root}, and ${protocol} makes commits. ` +
      'Finish it or abort it first, or choose a protocol that makes none.',
  );
}

/** Makes the folder of a new run. It is no run until it has a journal. */
function reserveRun(task: string): RunRecords {
  const records = new RunRecords(join(recordsHome(), 'runs', newId(task)));
  try {
    mkdirSync(dirname(records.folder), { recursive: true, mode: 0o700 });
    mkdirSync(records.folder, { mode: 0o700 });
    chooseWorkHome(records);
  } catch (error) {
    throw new UsageError(
      `Records cannot be kept in ${records.home} (${errorMessage(error)}). Point ENBANC_HOME at a folder that you can write to.`,
    );
  }
  return records;
}

function newId(task: string): string {
  const opening = task.slice(0, 200).normalize('NFKD').replaceAll(/\p{M}/gu, '').toLowerCase();
  const words = (opening.match(/[a-z0-9]+/g) ?? []).filter((word) => !/^(an?|the|to|of|in|for)$/.test(word));
  const slug = words.slice(0, 3).join('-').slice(0, 24).replace(/-$/, '') || 'run';
  const suffix = Array.from({ length: 4 }, () => ID_ALPHABET[randomInt(ID_ALPHABET.length)]).join('');
  return `${slug}-${suffix}`;
}

/** The first host makes the worktree, unless `finishSettingUp` has. */
export async function placeInWorktree(plan: Plan, records: RunRecords): Promise<Plan> {
  const origin = plan.repository.root;
  const { head, commit } = await firstCommit(origin);
  const worktree = { branch: `enbanc/${records.id}`, origin, originCommit: head, startCommit: commit };
  writeFileSync(records.settingUp, '');
  const root = join(await destinationOf(records.workHome), 'worktrees', records.id);
  return { ...plan, worktree, repository: { ...plan.repository, root } };
}
