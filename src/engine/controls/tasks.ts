import { UsageError } from '../../base/errors.ts';
import { authorOf } from '../state/queries.ts';
import type { RunState, TaskRecord } from '../state/state.ts';
import { namedTask, taskState } from '../state/tasks.ts';
import { type Command, type CommandOf, type CommandResult, namedSeat, requiredText } from './command.ts';

const AT_A_GATE =
  'A task that waits at its gate has a question in the inbox. Set `enbanc break gate`, and use `enbanc answer`.';
const INSTEAD: Partial<Record<Command['name'], string>> = {
  override: AT_A_GATE,
  'second-opinion': AT_A_GATE,
  rewind: 'Its tasks are commits on its branch, so go back with git.',
  amend: 'Add a task to its list, and start a new queue.',
};

/** Refuses the controls that act on the one gate of a run. */
export function refuseInQueue({ id }: RunState, { name }: Command): void {
  if (INSTEAD[name])
    throw new UsageError(`${id} has many tasks, so "${name}" does not apply. ${INSTEAD[name]}`);
}

export function noteForTask(
  state: RunState,
  { role: name, text, task: typed = '' }: CommandOf<'note'>,
): CommandResult {
  const { id: task } = unfinishedTask(state, typed);
  const { role } = name === undefined ? authorOf(state) : namedSeat(state, name);
  const amends = name === undefined || undefined;
  return {
    events: [
      { type: 'operator.noted', role, text: requiredText(text, 'The note'), interrupts: false, amends, task },
    ],
    message: amends ? `Added to task ${task}.` : `Noted for the next brief of ${role} in task ${task}.`,
  };
}

/** The task of that id. With none, the only one that is at work. */
export function unfinishedTask(state: RunState, typed: string | undefined): TaskRecord {
  const begun = [...state.tasks.values()].filter(({ startedAt, ended }) => startedAt !== null && !ended);
  const task = typed === undefined ? begun.length === 1 && begun[0] : namedTask(state, typed);
  if (!task) throw new UsageError('Say which task you mean, with --task ID. See `enbanc status`.');
  if (task.ended || task.landing === 'committing') {
    throw new UsageError(
      `Task ${task.id} has ${task.ended ? `ended (${taskState(state, task)})` : 'passed'}. Add a task to the list instead.`,
    );
  }
  return task;
}
