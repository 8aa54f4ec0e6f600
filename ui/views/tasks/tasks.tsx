import type { ReactNode } from 'react';
import { formatDuration } from '../../../src/base/quantities.ts';
import type { RunState, TaskRecord } from '../../../src/engine/state/state.ts';
import type { TaskState } from '../../../src/engine/state/tasks.ts';
import { cost } from '../../../src/reports/facts.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { keptWork, taskStanding } from '../../../src/reports/tasks.ts';
import { Line } from '../../components/line.tsx';
import { List } from '../../components/list.tsx';
import { useRoom } from '../../components/room.tsx';
import { Pointer } from '../../components/signs.tsx';
import { Text } from '../../components/text.tsx';
import { ViewFrame } from '../../components/view-frame.tsx';
import { tasksByState, tasksPlace } from '../../places/tasks.ts';
import { TASK_SIGNS, TaskLine } from '../../scores/tasks.tsx';
import { useRun } from '../../state/run.ts';
import { wrap } from '../../style/width.ts';

const INDENT = '    ';

interface Row {
  kind: 'heading' | 'task' | 'standing';
  task: TaskRecord;
  state: TaskState;
  /** It is worked out only for the rows that are looked at. */
  text(): string;
  /** The first row of its task, and the row after the last. */
  span: [number, number];
}

/** Every task of a queue, by state, with those that need the operator first. */
export function Tasks(): ReactNode {
  const run = useRun();
  const spent = run.plan.scripted ? 'scripted agents' : cost(run);
  return (
    <ViewFrame details={[spent, `${formatDuration(run.workedMs)} of work`]}>
      <Rows run={run} />
    </ViewFrame>
  );
}

export function chosenTask(run: RunState): TaskRecord | undefined {
  return run.tasks.get(tasksPlace.get().task ?? '') ?? Object.values(tasksByState(run)).flat()[0];
}

function Rows({ run }: { run: RunState }): ReactNode {
  tasksPlace.use();
  const chosen = chosenTask(run);
  const rows = rowsOfTasks(run, useRoom().cols - INDENT.length);
  const rowAt = (index: number): Row => rows[index] as Row;
  return (
    <List
      length={rows.length}
      textAt={(index) => rowAt(index).text()}
      cursor={rows.findIndex(({ task }) => task === chosen)}
      onCursor={(index) => tasksPlace.set({ task: rowAt(index).task.id })}
      spanOf={(index) => rowAt(index).span}
    >
      {(index) => {
        const { kind, task, state, text } = rowAt(index);
        if (kind === 'task')
          return <TaskLine run={run} task={task} state={state} lead={<Pointer isOn={task === chosen} />} />;
        return (
          <Line>
            {kind === 'heading' ? (
              <Text bold tone={TASK_SIGNS[state].tone}>
                {text()}
              </Text>
            ) : (
              <Text tone={state === 'failed' || state === 'waiting' ? 'none' : 'faint'}>
                {INDENT + text()}
              </Text>
            )}
          </Line>
        );
      }}
    </List>
  );
}

function rowsOfTasks(run: RunState, width: number): Row[] {
  const rows: Row[] = [];
  const questions = new Map(run.questions.toReversed().map((question) => [question.task, [question]]));
  for (const [state, tasks] of Object.entries(tasksByState(run)) as [TaskState, TaskRecord[]][]) {
    for (const task of tasks) {
      const span: Row['span'] = [rows.length, rows.length];
      const add = (kind: Row['kind'], text: Row['text']): void => {
        span[1] = rows.push({ kind, task, state, text, span });
      };
      if (task === tasks[0]) add('heading', () => `${state.toUpperCase()} ${tasks.length}`);
      add('task', () => oneLine(`${task.id} ${task.text}`));
      if (state === 'failed' || state === 'waiting') {
        // Why a task has not passed is never cut.
        const own = { ...run, questions: questions.get(task.id) ?? [] };
        const lines = [taskStanding(own, task), ...keptWork(run, task)].flatMap((line) => wrap(line, width));
        for (const line of lines) add('standing', () => line);
      } else add('standing', () => taskStanding(run, task));
    }
  }
  return rows;
}
