import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { EventBody } from '../engine/events.ts';
import { type Plan, workFolder } from '../engine/plan.ts';
import { RunLog } from '../engine/run-log.ts';
import { errorMessage, UsageError } from '../engine/usage-error.ts';
import { createWorktree } from '../workspace/worktree/create.ts';
import { discardRun, fileRun, reserveRun } from './catalog.ts';
import type { RunRecords } from './records.ts';
import { worktreeDependencies } from './shell.ts';

export interface NewRun {
  plan: Plan;
  /** Makes a demo or a worktree belong to the project that it was started from. */
  cwd: string;
  inWorktree: boolean;
  /** What the command line has asked of the controls. */
  first: EventBody[];
}

/** Writes a run's first events, after making its worktree if it is to have one. */
export async function createRun({ plan, cwd, inWorktree, first }: NewRun): Promise<RunRecords> {
  const records = reserveRun(plan.task);
  try {
    const placed = inWorktree ? await moveToWorktree(plan, records) : plan;
    RunLog.create(records.journal, records.id, placed, first);
    fileRun(records, [placed.repository.root, cwd]);
    return records;
  } catch (error) {
    discardRun(records);
    throw new UsageError(errorMessage(error));
  }
}

async function moveToWorktree(plan: Plan, records: RunRecords): Promise<Plan> {
  const path = join(realpathSync(records.home), 'worktrees', records.id);
  const worktree = await createWorktree({
    root: plan.repository.root,
    path,
    branch: `enbanc/${records.id}`,
    dependencies: worktreeDependencies(records, plan, new AbortController().signal),
  });
  const placed = { ...plan, worktree, repository: { ...plan.repository, root: path } };
  mkdirSync(workFolder(placed), { recursive: true });
  return placed;
}
