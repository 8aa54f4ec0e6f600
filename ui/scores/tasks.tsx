import type { ReactNode } from 'react';
import type { RunState, TaskRecord } from '../../src/engine/state/state.ts';
import { doingFor, gatesOfTask, type TaskState } from '../../src/engine/state/tasks.ts';
import { score } from '../../src/reports/facts.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { Line } from '../components/line.tsx';
import { Live, Text } from '../components/text.tsx';
import { tasksByState } from '../places/tasks.ts';
import { leadingRole } from '../state/pane-seats.ts';
import { getVitals, useRun } from '../state/run.ts';
import { glyph, type ToneName } from '../style/tone.ts';
import { roleStatus } from './role-status.ts';

export const TASK_SIGNS: Record<TaskState, { sign: string; tone: ToneName }> = {
  passed: { sign: glyph.pass, tone: 'good' },
  running: { sign: glyph.working, tone: 'accent' },
  waiting: { sign: glyph.warning, tone: 'attention' },
  failed: { sign: glyph.fail, tone: 'bad' },
  skipped: { sign: '-', tone: 'faint' },
  pending: { sign: glyph.idle, tone: 'faint' },
};
const SCORES_SHOWN = 3;

interface TaskProps {
  run: RunState;
  task: TaskRecord;
  state: TaskState;
}

/** `✓ 3 passed   ● 2 running`. */
export function TaskCounts({ right }: { right?: ReactNode }): ReactNode {
  const groups = useRun(tasksByState);
  return (
    <Line separator="  " right={right}>
      {Object.entries(TASK_SIGNS).map(([state, { sign, tone }]) => {
        const { length } = groups[state as TaskState];
        return length > 0 && <Text key={state} tone={tone}>{`${sign} ${length} ${state}`}</Text>;
      })}
    </Line>
  );
}

/** A task on one line: its state and text, and at the right its scores and its heartbeat. */
export function TaskLine({ lead, ...props }: TaskProps & { lead: ReactNode }): ReactNode {
  const { task, state } = props;
  const { sign, tone } = TASK_SIGNS[state];
  const right = (
    <Text>
      <TaskScores {...props} />
      {state === 'running' && <Live>{() => <Heartbeat {...props} />}</Live>}
      {state === 'waiting' && <Text tone="attention"> needs you</Text>}
    </Text>
  );
  return (
    <Line right={right}>
      {lead} <Text tone={tone}>{sign}</Text> <Text bold>{oneLine(task.id)}</Text>{' '}
      <Text tone={tone === 'faint' ? 'faint' : 'none'}>{oneLine(task.text)}</Text>
    </Line>
  );
}

/** What its last gates made of it, as in `✗.45 ✓.90`. */
function TaskScores({ run, task }: TaskProps): ReactNode {
  return gatesOfTask(run, task)
    .slice(-SCORES_SHOWN)
    .map(({ key, passed, decision }) => (
      <Text key={key} tone={passed ? 'good' : 'bad'}>
        {` ${passed ? glyph.pass : glyph.fail}${decision.score === null ? '' : score(decision.score).replace(/^0\./, '.')}`}
      </Text>
    ));
}

function Heartbeat({ run, task }: TaskProps): ReactNode {
  const role = leadingRole(task);
  const doing = doingFor(run, task);
  const status = role && !doing ? roleStatus(run, role, getVitals()) : null;
  if (status?.phase === 'working' || status?.phase === 'stuck')
    return <Text tone={status.tone}> {status.brief}</Text>;
  return doing && <Text tone="accent"> {doing}</Text>;
}
