import { type Plan, planFaults } from '../mailbox/plan.ts';
import { describeProblem } from '../mailbox/problem.ts';
import { type Fault, isLive, type Queue, type Retired } from '../mailbox/queue.ts';

/** With this many live faults, no new slice starts. */
export const BACKPRESSURE = 2;

/** What the lead of an open loop has to do. */
export interface Backlog {
  faults: Fault[];
  /** The slice to build, once no fault is live. */
  next: string | null;
  isBackedUp: boolean;
  /** What is wrong with the plan and the queue. */
  problems: string[];
}

/** `refusals` say, by `entryKey`, why a retired entry was not graded. */
export function backlogOf(plan: Plan, queue: Queue, refusals: Map<string, string>): Backlog {
  const faults = queue.faults.filter(isLive);
  const slices = plan.slices ?? [];
  const unknown = plan.slices
    ? queue.latest.filter(({ slice }) => !slices.some(({ id }) => id === slice))
    : [];
  const waiting = slices.find(({ id }) => !queue.latest.some(({ slice }) => slice === id));
  return {
    faults,
    next: faults.length === 0 ? (waiting?.id ?? null) : null,
    isBackedUp: faults.length >= BACKPRESSURE,
    problems: [
      ...[...planFaults(plan), ...queue.problems].map(describeProblem),
      ...unknown.map(({ slice }) => `QUEUE.md retires ${slice}, which is not a slice of PLAN.md.`),
      ...queue.latest.flatMap((entry) => refusals.get(entryKey(entry)) ?? []),
    ],
  };
}

export function isClear({ faults, next, problems }: Backlog): boolean {
  return faults.length === 0 && next === null && problems.length === 0;
}

export function entryKey({ slice, sha }: Pick<Retired, 'slice' | 'sha'>): string {
  return `${slice}@${sha}`;
}
