import type { Slice } from '../mailbox/plan.ts';
import type { Queue } from '../mailbox/queue.ts';
import { isSameCommit, type Verdict } from '../mailbox/verdict.ts';

export type SliceState = 'planned' | 'building' | 'retired' | 'faulted' | 'repairing' | 'shipped';

interface Evidence {
  /** Null in lockstep, where a complete slice waits for the verdict on the whole. */
  queue: Queue | null;
  verdict: Verdict;
  hasCommit: boolean;
}

export function sliceState({ id, status }: Slice, { queue, verdict, hasCommit }: Evidence): SliceState {
  const unfinished = status === 'planned' && !hasCommit ? 'planned' : 'building';
  if (!queue && verdict.ruling?.word === 'SHIP' && (hasCommit || status !== 'planned')) return 'shipped';
  if (!queue) return status === 'complete' ? 'retired' : unfinished;

  const statuses = queue.faults.filter(({ slice }) => slice === id).map((fault) => fault.status);
  if (statuses.includes('open')) return 'faulted';
  if (statuses.includes('taken')) return 'repairing';
  const entry = queue.latest.find(({ slice }) => slice === id);
  if (!entry) return unfinished;
  const grade = verdict.grades.findLast(({ slice, sha }) => slice === id && isSameCommit(sha, entry.sha));
  if (!grade) return 'retired';
  return grade.word === 'SHIP' ? 'shipped' : 'faulted';
}
