import { UsageError } from '../../base/errors.ts';
import { suggestion } from '../../base/suggestion.ts';
import type { Seat, SideWorktree } from '../vocabulary.ts';
import { ownKey } from './queries.ts';
import type { DecidedGate, RunState, TaskRecord } from './state.ts';

export type TaskState = 'pending' | 'running' | 'waiting' | 'passed' | 'failed' | 'skipped';

const ENDINGS = { 'task.passed': 'passed', 'task.failed': 'failed', 'task.skipped': 'skipped' } as const;

/** A task whose question has been answered is `pending` again until there is room for it. */
export function taskState(state: Pick<RunState, 'questions' | 'outcome'>, task: TaskRecord): TaskState {
  if (task.ended) return ENDINGS[task.ended.type];
  if (state.questions.some((question) => question.task === task.id)) return 'waiting';
  return task.hasSlot && state.outcome === null ? 'running' : 'pending';
}

/** The name of a task's scope, which is therefore in the key of each of its steps and questions. */
export function scopeOfTask(id: string): string {
  return `task:${id}`;
}

/** The task that a step or a question belongs to. */
export function taskAt({ tasks }: RunState, key: string): TaskRecord | undefined {
  return tasks.size === 0 ? undefined : tasks.get(taskIdIn(key) ?? '');
}

export function taskIdIn(key: string): string | undefined {
  return /\/task:([^/]+)\//.exec(key)?.[1];
}

/** Finds a task by its id as the operator has typed it. */
export function namedTask({ tasks, id: run }: RunState, typed: string): TaskRecord {
  if (tasks.size === 0)
    throw new UsageError(`${run} is no queue, so it has no task "${typed}". Leave out --task.`);
  const task = [...tasks.values()].find(({ id }) => id.toLowerCase() === typed.trim().toLowerCase());
  if (task) return task;
  throw new UsageError(`This run has no task "${typed}". ${suggestion(typed, [...tasks.keys()])}`);
}

/** Null until it has one. A task that has ended no longer has the folder. */
export function worktreeOfTask({ steps }: RunState, { id }: TaskRecord): SideWorktree | null {
  return (steps.get(ownKey(`run/${scopeOfTask(id)}/opened`))?.result as SideWorktree | undefined) ?? null;
}

/** The snapshot that keeps the files of a task that has failed, or that a stop has cut short. */
export function unpassedWork(state: RunState, task: TaskRecord): string | null {
  if (task.ended) return task.ended.type === 'task.failed' ? task.ended.work : null;
  return (state.outcome && state.unfinished[worktreeOfTask(state, task)?.name ?? '']) ?? null;
}

/** What Enbanc itself is doing for a task. */
export function doingFor(state: RunState, task: TaskRecord): TaskRecord['landing'] | 'checking' {
  return [...state.examining].some((key) => taskAt(state, key) === task) ? 'checking' : task.landing;
}

/** The gates that a task has had, in order. */
export function gatesOfTask({ partGates }: RunState, { submissions }: TaskRecord): DecidedGate[] {
  return submissions.flatMap(({ key }) => partGates.get(key) ?? []);
}

/** The seats of a task whose panes are open. */
export function seatsOfTask({ seats, added }: RunState, { id }: TaskRecord): Seat[] {
  return seats.filter(({ role, task }) => task === id && added.has(role));
}

/** The seat of the author that worked on a task last. */
export function authorOfTask({ seats }: RunState, { turns }: TaskRecord): string | null {
  const isAuthor = (role: string): boolean =>
    seats.some((seat) => seat.role === role && seat.part === 'author');
  return turns.findLast(({ role }) => isAuthor(role))?.role ?? null;
}

/** Whether a task has passed on the operator's word, and not by its rules in this run. */
export function isTaskOverridden(state: RunState, task: TaskRecord): boolean {
  const gate = gatesOfTask(state, task).at(-1);
  return task.ended?.type === 'task.passed' && (!gate || gate.override !== null);
}
