import type { ReactNode } from 'react';
import type { RunState, TaskRecord } from '../../../src/engine/state/state.ts';
import type { TaskState } from '../../../src/engine/state/tasks.ts';
import { taskStanding } from '../../../src/reports/tasks.ts';
import { Column, useRoom } from '../../components/room.tsx';
import { useKeyLabel } from '../../components/signs.tsx';
import { Text } from '../../components/text.tsx';
import { tasksByState } from '../../places/tasks.ts';
import { TaskLine } from '../../scores/tasks.tsx';
import { paneSeats } from '../../state/pane-seats.ts';
import { useRun } from '../../state/run.ts';
import { useUi } from '../../state/ui.ts';

/** So many of the tasks that come next get room before those that have passed. */
const NEXT_TASKS = 3;

interface BoardRow {
  task: TaskRecord;
  state: TaskState;
  /** A task's second row, which says in words how it stands. */
  isStanding: boolean;
}

/** The tasks of a queue, where a plain run has its scoreboard. One at work has the number of its pane. */
export function TaskBoard(): ReactNode {
  const run = useRun();
  const focus = useUi((ui) => ui.focus);
  const listKey = useKeyLabel('tasks');
  const { rows, left } = boardRows(run, useRoom().rows);
  const seats = paneSeats(run);
  return (
    <>
      {rows.map(({ task, state, isStanding }) => {
        if (isStanding) {
          return (
            <Column key={`${task.id} standing`} indent={4}>
              <Text tone="faint">{taskStanding(run, task)}</Text>
            </Column>
          );
        }
        const pane = seats.findIndex((seat) => seat.task === task.id);
        const number = pane >= 0 && pane < 9 ? pane + 1 : ' ';
        const lead = <Text tone={seats[pane]?.role === focus ? 'inverse' : 'accent'}>{number}</Text>;
        return <TaskLine key={task.id} run={run} task={task} state={state} lead={lead} />;
      })}
      {left > 0 && <Text tone="faint">{`  … and ${left} more: ${listKey} shows all`}</Text>}
    </>
  );
}

/** The tasks that matter most and fit, in the order of their list, and how many are left out. */
export function boardRows(run: RunState, room: number): { rows: BoardRow[]; left: number } {
  const groups = tasksByState(run);
  const of = (state: TaskState): [TaskRecord, TaskState][] => groups[state].map((task) => [task, state]);
  const pending = of('pending');
  const first = [...of('running'), ...of('waiting'), ...of('failed'), ...pending.slice(0, NEXT_TASKS)];
  const claims = [...first, ...of('passed').reverse(), ...of('skipped'), ...pending.slice(NEXT_TASKS)];
  const { length: running } = groups.running;
  // Those at work are explained first, if that takes no more than half of the room.
  const explained = claims.length * 2 <= room ? claims.length : running * 4 <= room ? running : 0;
  const fitting = claims.length + explained <= room ? claims.length : Math.max(1, room - explained - 1);
  const shown = new Map(claims.slice(0, fitting));
  const rows = [...run.tasks.values()].flatMap((task): BoardRow[] => {
    const state = shown.get(task);
    if (!state) return [];
    const isExplained = explained === claims.length || (explained > 0 && state === 'running');
    return (isExplained ? [false, true] : [false]).map((isStanding) => ({ task, state, isStanding }));
  });
  return { rows, left: claims.length - shown.size };
}
