import { randomInt } from 'node:crypto';
import { mkdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { EventBody } from '../engine/events.ts';
import { type Plan, workFolder } from '../engine/plan.ts';
import { RunLog } from '../engine/run-log.ts';
import { errorMessage, UsageError } from '../engine/usage-error.ts';
import { createWorktree } from '../workspace/worktree/create.ts';
import { discardRun, fileRun } from './catalog.ts';
import { RunRecords, recordsHome } from './records.ts';
import { worktreeDependencies } from './shell.ts';

/** No letters that read as digits. */
const ID_ALPHABET = 'abcdefghjkmnpqrstuvwxyz23456789';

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

/** Makes the folder of a new run. It is no run until it has a journal. */
function reserveRun(task: string): RunRecords {
  const records = new RunRecords(join(recordsHome(), 'runs', newId(task)));
  try {
    mkdirSync(dirname(records.folder), { recursive: true, mode: 0o700 });
    mkdirSync(records.folder, { mode: 0o700 });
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
