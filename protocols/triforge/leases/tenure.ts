import type { Player } from 'enbanc';
import { boardOf } from '../board.ts';
import { checkpoint } from '../ops/keeping.ts';
import type { LeaseReview } from '../replies.ts';
import { advance, type Lease, type LeaseStep } from '../rules/lease.ts';
import { nameFor } from '../rules/waves.ts';
import type { Stint } from '../sprint.ts';

/** One task's way through one iteration. Only its own steps change it, so their order is the same on a resume. */
export interface Tenure extends Stint {
  lease: Lease;
  /** How many steps it has named. */
  steps: number;
  /** All who have written in the present worktree. */
  authors: Player[];
  /** What they could not get past. */
  errors: string[];
  /** The operator lets one of them review it. */
  maySelfReview: boolean;
  lastReview: LeaseReview | null;
}

/** A name for the tenure's next step, unique in the run. */
export function nextKey(tenure: Tenure, what: string): string {
  tenure.steps += 1;
  return `${tenure.iteration.number}/lease/${tenure.lease.task.id}/${tenure.steps}-${what}`;
}

export function builderRole({ lease: { task } }: Tenure): string {
  return `${task.role}-${nameFor(task.id)}`;
}

export function amend(tenure: Tenure, changes: Partial<Lease>): void {
  tenure.lease = { ...tenure.lease, ...changes };
  tenure.sprint.leases.set(tenure.lease.task.id, tenure.lease);
  tenure.sprint.run.show(boardOf(tenure.sprint));
}

/** Takes a step of the lease's table, and enters it in the ledger. */
export async function move(tenure: Tenure, step: LeaseStep, reason?: string): Promise<void> {
  amend(tenure, advance(tenure.lease, step, reason));
  await checkpoint(tenure.sprint, nextKey(tenure, step));
}
