import { counted, listed } from '../base/quantities.ts';
import type { PlannedTask } from '../engine/plan.ts';
import { recoveryCommand } from '../engine/recovery.ts';
import type { RunState, TaskRecord } from '../engine/state/state.ts';
import {
  doingFor,
  gatesOfTask,
  isTaskOverridden,
  seatsOfTask,
  type TaskState,
  taskState,
} from '../engine/state/tasks.ts';
import { sharedRateLimit } from '../engine/turn/retry.ts';
import { columns } from './columns.ts';
import { clockTime, cost, score } from './facts.ts';
import { oneLine } from './plain.ts';

/** What a person must act on comes last, next to the prompt. */
const STATES: TaskState[] = ['passed', 'running', 'pending', 'skipped', 'failed', 'waiting'];
const DOINGS = {
  checking: 'its checks run',
  merging: 'it is being merged and checked',
  committing: 'it is being committed',
};

/** The tasks as they were read, one line each. */
export function plannedTaskLines(tasks: PlannedTask[]): string[] {
  const rows = tasks.map(({ id, text, needs = [], after = [], skip, passedIn }) => {
    const remarks = [
      ...(needs.length > 0 ? [`depends on ${listed(needs)}`] : []),
      ...(after.length > 0 ? [`after ${listed(after)}`] : []),
      ...(skip ? [`skipped, since ${skip}`] : []),
      ...(passedIn ? [`passed elsewhere, in ${passedIn.slice(0, 7)}`] : []),
    ];
    return [id, `${oneLine(text)}${remarks.length > 0 ? ` (${oneLine(remarks.join('; '))})` : ''}`];
  });
  return columns(rows);
}

/** `3 passed, 1 failed` */
export function taskCounts(state: RunState): string {
  return byState(state)
    .map(([name, tasks]) => `${tasks.length} ${name}`)
    .join(', ');
}

/** The morning's page: what passed, what did not and why, and what waits. */
export function taskLines(state: RunState): string[] {
  return byState(state).flatMap(([name, tasks]) => [
    `${name}:`,
    ...tasks.flatMap((task) => [
      `  ${task.id}  ${oneLine(task.text)}`,
      ...[taskStanding(state, task), ...keptWork(state, task)].map(
        (line) => `  ${' '.repeat(task.id.length)}  ${line}`,
      ),
    ]),
  ]);
}

/** A line on what became of a task, or on what it is doing or waits for. */
export function taskStanding(state: RunState, task: TaskRecord): string {
  const { ended, turns, id } = task;
  const gates = gatesOfTask(state, task);
  const spent = turns.some((turn) => turn.ended?.usage.costUsd) ? [cost(task)] : [];
  if (ended?.type === 'task.passed') {
    const mark = gates.at(-1)?.decision.score;
    const how = gates.length === 0 ? ['judged in another run'] : [counted(gates.length, 'iteration')];
    const by = gates.length > 0 && isTaskOverridden(state, task) ? ['by your override'] : [];
    return [
      ended.commit ? `commit ${ended.commit.slice(0, 7)}` : 'nothing to commit',
      ...(mark == null ? [] : [`score ${score(mark)}`]),
      ...how,
      ...by,
      ...spent,
    ].join(', ');
  }
  if (ended) return [oneLine(ended.why, 400), ...spent].join('; ');

  const question = state.questions.find((open) => open.task === id);
  if (question) return `${question.id}: ${oneLine(question.text.replace(`Task ${id}: `, ''), 400)}`;
  if (!task.hasSlot) return whatIsBefore(state, task);
  const seats = seatsOfTask(state, task);
  const working = seats
    .filter(({ role }) => state.lastTurns.get(role)?.state === 'running')
    .map(({ role, like }) => like ?? role);
  const [until] = seats.flatMap(({ role }) => sharedRateLimit(state, role) ?? []);
  const idle = until
    ? `a rate limit lifts at ${clockTime(new Date(until))}`
    : gates.at(-1)?.passed
      ? 'it waits to be merged'
      : 'between steps';
  const doing = doingFor(state, task);
  const now = doing ? DOINGS[doing] : working.length > 0 ? `${listed(working)} at work` : idle;
  return `iteration ${gates.length + Number(!gates.at(-1)?.passed || working.length > 0)}: ${now}`;
}

/** The last commit that a task has made on the run's branch. */
export function lastTaskCommit({ tasks }: RunState): string | null {
  const passes = [...tasks.values()].flatMap(({ ended }) =>
    ended?.type === 'task.passed' && ended.commit ? ended : [],
  );
  return passes.sort((one, other) => other.seq - one.seq)[0]?.commit ?? null;
}

function whatIsBefore(
  { tasks, outcome }: RunState,
  { needs = [], after = [], startedAt }: TaskRecord,
): string {
  if (outcome) return `the run ended before it ${startedAt === null ? 'began' : 'was done'}`;
  const open = (ids: string[]): string[] =>
    startedAt === null ? ids.filter((id) => !tasks.get(id)?.ended) : [];
  if (open(needs).length > 0) return `it depends on ${listed(open(needs))}`;
  return open(after).length > 0 ? `it comes after ${listed(open(after))}` : 'it waits for its turn';
}

/** How to get at the files of a task that has failed. */
export function keptWork({ id }: RunState, { ended }: TaskRecord): string[] {
  const commit = ended?.type === 'task.failed' && ended.work;
  return commit ? [`to get a file of its work: ${recoveryCommand({ commit })} --run ${id}`] : [];
}

function byState(state: RunState): [TaskState, TaskRecord[]][] {
  const tasks = [...state.tasks.values()];
  return STATES.map((name): [TaskState, TaskRecord[]] => [
    name,
    tasks.filter((task) => taskState(state, task) === name),
  ]).filter(([, some]) => some.length > 0);
}
