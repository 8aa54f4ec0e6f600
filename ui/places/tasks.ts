import type { RunState, TaskRecord } from '../../src/engine/state/state.ts';
import { type TaskState, taskState } from '../../src/engine/state/tasks.ts';
import { leaveTask, showView } from '../state/navigation.ts';
import { getWholeRun } from '../state/run.ts';
import { getUi, uiSlice } from '../state/ui.ts';

/** The task under the cursor of the list. Null is the first. */
export const tasksPlace = uiSlice<{ task: string | null }>({ task: null });

export function showTasks(task: string | null = null): void {
  leaveTask();
  tasksPlace.set({ task });
  showView('tasks', { comesBack: false });
}

/** The tasks in each state, in the order of their list. */
export function tasksByState(run: RunState): Record<TaskState, TaskRecord[]> {
  const groups: Record<TaskState, TaskRecord[]> = {
    waiting: [],
    failed: [],
    skipped: [],
    running: [],
    pending: [],
    passed: [],
  };
  // Each task is given its own question only, since all of them may have one.
  const questions = new Map(run.questions.map((question) => [question.task, [question]]));
  for (const task of run.tasks.values())
    groups[taskState({ questions: questions.get(task.id) ?? [], outcome: run.outcome }, task)].push(task);
  return groups;
}

/** The task that is open, or else that of the pane in focus. */
export function taskInFocus(): string | null {
  const { task, focus } = getUi();
  const { seats, added } = getWholeRun();
  return task?.id ?? (added.has(focus) ? seats.find(({ role }) => role === focus)?.task : null) ?? null;
}

/** Whether a task has its place, and so the run goes on whatever others wait for. */
export function hasRunningTask(run: RunState): boolean {
  return [...run.tasks.values()].some((task) => task.hasSlot && taskState(run, task) === 'running');
}
