import type { EventOf } from '../../journal/events.ts';
import type { RunState, TaskRecord } from '../state.ts';
import type { Handlers } from './handlers.ts';

export const taskHandlers = {
  'task.started'(state, event) {
    const task = taskOf(state, event);
    task.startedAt ??= state.updatedAt;
    task.hasSlot = true;
  },

  'task.merging'(state, event) {
    taskOf(state, event).landing = 'merging';
  },

  'task.merged'(state, event) {
    const task = taskOf(state, event);
    task.merges.push(event);
    task.landing = event.setback === null ? 'committing' : null;
  },

  'task.passed'(state, event) {
    endTask(state, event);
    state.restingTree = null;
  },

  'task.failed': endTask,

  'task.skipped': endTask,
} satisfies Partial<Handlers>;

function endTask(state: RunState, event: EventOf<'task.passed' | 'task.failed' | 'task.skipped'>): void {
  Object.assign(taskOf(state, event), {
    ended: { ...event, atMs: state.updatedAt },
    hasSlot: false,
    landing: null,
  });
  state.questions = state.questions.filter(({ task }) => task !== event.task);
  state.notes = state.notes.filter(({ task }) => task !== event.task);
}

function taskOf({ tasks }: RunState, { task: id }: { task: string }): TaskRecord {
  const task = tasks.get(id);
  if (!task) throw new Error(`The run has no task ${id}.`);
  return task;
}
