import type { EventBody } from '../journal/events.ts';
import type { RunState, TaskRecord } from '../state/state.ts';
import { taskState } from '../state/tasks.ts';

/** The next task to skip or to give a place, if there is one. Tasks that have begun come first, and then the list's order. */
export function nextMove(state: RunState): EventBody | null {
  const open = [...state.tasks.values()].filter(({ ended }) => !ended);
  for (const task of open) {
    const why = task.skip ?? whyNeedsFail(state, task);
    if (why) return { type: 'task.skipped', task: task.id, why };
  }

  const isHeldUp = state.controls.frozen || state.questions.some(({ task }) => task === null);
  if (isHeldUp || open.filter(({ hasSlot }) => hasSlot).length >= (state.plan.parallel ?? 1)) return null;
  const pending = open.filter((task) => taskState(state, task) === 'pending' && !task.givenUpAt);
  const isOutOfTheWay = outOfTheWay(state);
  const next =
    pending.find(({ startedAt }) => startedAt !== null) ??
    pending.find(
      ({ needs, after }) =>
        tasksNamed(state, needs).every(({ ended }) => ended) && tasksNamed(state, after).every(isOutOfTheWay),
    );
  return next ? { type: 'task.started', task: next.id } : null;
}

function whyNeedsFail(state: RunState, { needs }: TaskRecord): string | null {
  const lost = tasksNamed(state, needs).find(({ ended }) => ended && ended.type !== 'task.passed');
  return lost
    ? `it depends on ${lost.id}, which ${lost.ended?.type === 'task.failed' ? 'failed' : 'was skipped'}`
    : null;
}

/**
 * Tells whether the tasks that merely come after one may begin. They wait for it and for all that is before it, but
 * not for a task that can go nowhere without the operator.
 */
function outOfTheWay(state: RunState): (task: TaskRecord) => boolean {
  const needsOperator = memoized(
    (task): boolean =>
      !task.ended &&
      (taskState(state, task) === 'waiting' || tasksNamed(state, task.needs).some(needsOperator)),
  );
  const isClear = memoized(
    (task): boolean =>
      (task.ended !== null || needsOperator(task)) &&
      (task.startedAt !== null || tasksNamed(state, task.after).every(isClear)),
  );
  return isClear;
}

function memoized(test: (task: TaskRecord) => boolean): (task: TaskRecord) => boolean {
  const known = new Map<TaskRecord, boolean>();
  return (task) => {
    if (!known.has(task)) known.set(task, test(task));
    return known.get(task) === true;
  };
}

function tasksNamed({ tasks }: RunState, ids: string[] = []): TaskRecord[] {
  return ids.flatMap((id) => tasks.get(id) ?? []);
}
