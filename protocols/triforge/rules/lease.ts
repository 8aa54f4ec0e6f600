import type { Failure, Player, Worktree } from 'enbanc';
import type { Task } from '../replies.ts';

export const MOST_REVIEW_CYCLES = 3;
const MOST_REQUEUES = 1;
const MOST_RECURRENCES = 3;

export type LeaseState =
  'leased' | 'building' | 'review' | 'orphaned' | 'requeued' | 'merged' | 'failed' | 'escalated';

/** One task in the hands of one builder. */
export interface Lease {
  task: Task;
  wave: number;
  state: LeaseState;
  builder: Player;
  previousBuilder: Player | null;
  /** Pinned at the first review. */
  reviewer: Player | null;
  requeues: number;
  /** How many reviews have sent it back. */
  cycle: number;
  risk: number;
  worktree: Worktree | null;
  /** The snapshot that holds what its last builder wrote, once the worktree is gone. */
  kept: string | null;
  mergeCommit: string | null;
  reason: string;
}

/** From which states each step may be taken, and where it leads. */
const STEPS = {
  dispatch: { from: ['leased'], to: () => 'building' },
  collect: { from: ['building'], to: () => 'review' },
  fail: { from: ['building'], to: () => 'failed' },
  orphan: { from: ['building'], to: () => 'orphaned' },
  reclaim: {
    from: ['orphaned'],
    to: ({ requeues }) => (requeues < MOST_REQUEUES ? 'requeued' : 'escalated'),
  },
  requeue: { from: ['requeued'], to: () => 'leased' },
  redispatch: {
    from: ['review'],
    to: ({ cycle }) => (cycle + 1 < MOST_REVIEW_CYCLES ? 'building' : 'escalated'),
  },
  merge: { from: ['review'], to: () => 'merged' },
  escalate: { from: ['leased', 'building', 'review', 'orphaned', 'requeued'], to: () => 'escalated' },
  /** The operator's two ways out: a new try, or taking the work as it is. */
  retry: { from: ['failed', 'escalated'], to: () => 'leased' },
  accept: { from: ['escalated'], to: () => 'review' },
} satisfies Record<string, { from: LeaseState[]; to(lease: Lease): LeaseState }>;

export type LeaseStep = keyof typeof STEPS;

export function createLease(task: Task, wave: number, builder: Player): Lease {
  const history = { previousBuilder: null, reviewer: null, requeues: 0, cycle: 0, risk: 0 };
  return {
    task,
    wave,
    state: 'leased',
    builder,
    ...history,
    worktree: null,
    kept: null,
    mergeCommit: null,
    reason: '',
  };
}

export function advance(lease: Lease, step: LeaseStep, reason = ''): Lease {
  const { from, to } = STEPS[step];
  if (!from.some((state) => state === lease.state)) {
    throw new Error(`The lease of ${lease.task.id} is ${lease.state}, and cannot take the step "${step}".`);
  }
  return {
    ...lease,
    state: to(lease),
    reason,
    cycle: lease.cycle + Number(step === 'redispatch'),
    requeues: lease.requeues + Number(step === 'requeue'),
  };
}

/** Whether a failure would only happen again, so that requeueing the task is pointless. */
export function isDeterministic({ kind, message }: Failure): boolean {
  const lacksProgram = kind === 'not-started' || (kind === 'crash' && /exited with code 127\b/.test(message));
  return lacksProgram || kind === 'login' || kind === 'quota';
}

/** The error that has come up three times, compared without line numbers and timestamps. */
export function recurringError(errors: string[]): string | null {
  const essences = errors.map((error) =>
    error
      .toLowerCase()
      .replaceAll(/\d{4}-\d\d-\d\d[t ]?|\d\d?:\d\d:\d\d(\.\d+)?z?|(\blines? |:)\d+/g, '')
      .replaceAll(/\s+/g, ' ')
      .trim(),
  );
  const times = (essence: string): number => essences.filter((other) => other === essence).length;
  return errors[essences.findIndex((essence) => times(essence) >= MOST_RECURRENCES)] ?? null;
}
