import type { Player, Run } from 'enbanc';
import { boardOf } from '../board.ts';
import { checkpoint } from '../ops/records.ts';
import type { LeaseReview } from '../replies.ts';
import { advance, type Lease, type LeaseStep } from '../rules/lease.ts';
import { nameFor } from '../rules/waves.ts';
import type { Sprint } from '../sprint.ts';

/** One task during one round. */
export interface TaskState {
  /** The task's own scope, since the tasks of a wave run in parallel. */
  scope: Run;
  sprint: Sprint;
  lease: Lease;
  /** All who have written in the present worktree. */
  authors: Player[];
  /** The errors that those authors could not get past. */
  errors: string[];
  /** The operator lets one of the authors review the task. */
  maySelfReview: boolean;
  lastReview: LeaseReview | null;
  /** The proofs that failed on the work at that review, as the engine describes them to an author. */
  redProofs: string[];
}

/** The name of the task's own seat in a role, such as `reviewer-T1`. By default, that of its builder. */
export function seatName({ lease: { task } }: TaskState, role: string = task.role): string {
  return `${role}-${nameFor(task.id)}`;
}

/** Changes the lease, and shows that on the scoreboard. */
export function updateLease(state: TaskState, changes: Partial<Lease>): void {
  state.lease = { ...state.lease, ...changes };
  state.sprint.leases.set(state.lease.task.id, state.lease);
  state.scope.show(boardOf(state.sprint));
}

/** Moves the lease to its next state, and writes that to the ledger. */
export async function move(state: TaskState, step: LeaseStep, reason?: string): Promise<void> {
  updateLease(state, advance(state.lease, step, reason));
  await checkpoint(state.scope, state.sprint);
}
