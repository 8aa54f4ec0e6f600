import type { ReactNode } from 'react';
import {
  currentIteration,
  isWorking,
  needsPerson,
  pipelineOf,
  redChecks,
} from '../../../src/engine/state/queries.ts';
import type { RunState, TaskRecord } from '../../../src/engine/state/state.ts';
import { taskState } from '../../../src/engine/state/tasks.ts';
import type { Candidate } from '../../../src/engine/vocabulary.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { Line } from '../../components/line.tsx';
import { Mark } from '../../components/signs.tsx';
import { Text } from '../../components/text.tsx';
import { roleStatus } from '../../scores/role-status.ts';
import { TASK_SIGNS, TaskCounts } from '../../scores/tasks.tsx';
import { paneSeats, showsAllTasks } from '../../state/pane-seats.ts';
import { isContest, rivalsOf } from '../../state/rivals.ts';
import { getVitals, useRun } from '../../state/run.ts';
import { useUi } from '../../state/ui.ts';
import { glyph, tone } from '../../style/tone.ts';

interface Stage {
  name: string;
  /** Null until it has begun. */
  signs: ReactNode;
  isOver: boolean;
  isAtWork?: boolean;
}

/** The stages of this iteration. The one whose turn it is stands in brackets. */
export function Pipeline(): ReactNode {
  const run = useRun();
  const id = useUi(({ task }) => task?.id);
  const task = run.tasks.get(id ?? '');
  if (task) return <TaskPipeline run={run} task={task} />;
  if (showsAllTasks(run) && run.iteration > 0) return <TaskCounts />;
  if (run.iteration === 0) {
    return (
      <Text tone="faint">
        {run.checking ? 'Running the checks once before any work, in a copy…' : 'Getting ready…'}
      </Text>
    );
  }
  const stages = pipelineOf(run).map((name) => stageOf(run, name));
  const current = run.outcome ? undefined : currentStage(run, stages);
  return (
    <Line
      separator={tone.faint(' ── ')}
      right={
        <Text tone="faint" rank={0}>
          {preparation(run, current)}
        </Text>
      }
    >
      {stages.map((stage) => (
        <StageLabel key={stage.name} {...stage} isCurrent={stage === current} />
      ))}
    </Line>
  );
}

/** The stages of an open task, which ends with its merge. */
function TaskPipeline({ run, task }: { run: RunState; task: TaskRecord }): ReactNode {
  const state = taskState(run, task);
  const { sign, tone: stateTone } = TASK_SIGNS[state];
  const stages = [...pipelineOf(run).map((name) => stageOf(run, name)), mergeStage(run, task)];
  const isAtMerge = currentIteration(run)?.gate?.passed;
  const isUnderWay = !run.outcome && !task.ended && run.iteration > 0;
  const current = isUnderWay && (isAtMerge ? stages.at(-1) : currentStage(run, stages.slice(0, -1)));
  return (
    <Line right={<Text tone={stateTone}>{`${sign} ${state}`}</Text>}>
      <Text bold>{oneLine(task.id)}</Text>
      {run.iteration > 0 && <Text rank={0}>{` · iteration ${run.iteration}`}</Text>}
      {stages.map((stage, index) => (
        <Text key={stage.name}>
          {index === 0 ? '  ' : tone.faint(' ─ ')}
          <StageLabel {...stage} isCurrent={stage === current} />
        </Text>
      ))}
    </Line>
  );
}

function mergeStage(run: RunState, { ended, landing, merges, decidedAt }: TaskRecord): Stage {
  const last = merges.at(-1);
  const isSetBack = Boolean(last?.setback && last.seq > decidedAt && currentIteration(run)?.gate);
  const isOver = ended?.type === 'task.passed' || isSetBack;
  const working = landing !== null && <Text tone="accent">{glyph.working}</Text>;
  return { name: 'merge', signs: working || (isOver && <Mark passed={!isSetBack} />), isOver };
}

function StageLabel({ name, signs, isCurrent }: Stage & { isCurrent: boolean }): ReactNode {
  return (
    <Text>
      <Text bold={isCurrent} tone={signs || isCurrent ? 'none' : 'faint'}>
        {isCurrent ? `[${name}` : name}
      </Text>
      {signs && <> {signs}</>}
      {isCurrent && <Text bold>]</Text>}
    </Text>
  );
}

/** What the host is doing while no role and no check is at work. In a large project that takes a while. */
function preparation(run: RunState, current: Stage | undefined): string | null {
  const { paused, frozen } = run.controls;
  if (!current || paused || frozen || isWorking(run) || needsPerson(run)) return null;
  if (isContest(run)) return null;
  if (current.name === 'checks') return 'taking a snapshot…';
  const isReview = paneSeats(run).some(({ stage, part }) => stage === current.name && part === 'reviewer');
  return isReview && !current.signs ? 'preparing the review…' : null;
}

function currentStage(run: RunState, stages: Stage[]): Stage | undefined {
  // A protocol may leave a stage out, so the turn is with the last one that has begun, or the next.
  const lastBegun =
    run.gate || currentIteration(run)?.escalated || isTaskAtGate(run)
      ? stages.length - 1
      : stages.findLastIndex(({ signs }) => signs);
  const next = stages.slice(Math.max(0, lastBegun)).find(({ isOver }) => !isOver);
  // It may also come back to an earlier one.
  return stages.findLast(({ isAtWork }) => isAtWork) ?? next;
}

function isTaskAtGate({ questions, tasks }: RunState): boolean {
  return questions.some(({ task, key }) => tasks.has(task ?? '') && /\/gate(#\d+)?\//.test(key));
}

function stageOf(run: RunState, name: string): Stage {
  const { gate, candidate } = currentIteration(run) ?? {};
  if (name === 'gate') return { name, signs: gate && <Mark passed={gate.passed} />, isOver: Boolean(gate) };
  if (name === 'checks' && isContest(run)) return rivalsChecks(run);
  if (name === 'checks') {
    if (run.checking) return { name, signs: <Text tone="accent">{glyph.working}</Text>, isOver: false };
    return { name, signs: candidate && <ChecksSign candidate={candidate} />, isOver: Boolean(candidate) };
  }
  const statuses = paneSeats(run)
    .filter(({ stage }) => stage === name)
    .map(({ role }) => ({ role, ...roleStatus(run, role, getVitals()) }));
  // Its seats have come and gone.
  if (statuses.length === 0 && hasWorkedIn(run, name)) return { name, signs: glyph.pass, isOver: true };
  const hasBegun = statuses.some(({ phase }) => phase !== 'ahead');
  return {
    name,
    signs: hasBegun
      ? statuses.map((status) => (
          <Text key={status.role} tone={status.tone}>
            {status.sign}
          </Text>
        ))
      : null,
    // A task gets each seat with its first turn.
    isOver: statuses.every(({ phase }) => phase === 'over') && (statuses.length > 0 || !run.plan.tasks),
    isAtWork: statuses.some(({ phase }) => phase === 'working'),
  };
}

function rivalsChecks(run: RunState): Stage {
  const rivals = rivalsOf(run);
  const signs = rivals.map(({ label, turn, work }) => (
    <Text key={label} tone={work ? 'none' : 'accent'}>
      {work ? <ChecksSign candidate={work} /> : turn?.state === 'done' ? glyph.working : glyph.idle}
    </Text>
  ));
  const hasBegun = rivals.some(({ turn, work }) => work || turn?.state === 'done');
  return { name: 'checks', signs: hasBegun && signs, isOver: rivals.every(({ work }) => work) };
}

function hasWorkedIn({ seats, lastTurns, iteration }: RunState, stage: string): boolean {
  return seats.some((seat) => seat.stage === stage && lastTurns.get(seat.role)?.iteration === iteration);
}

/** A red check that the operator made advisory blocks nothing, and still gets no tick. */
function ChecksSign({ candidate }: { candidate: Candidate }): ReactNode {
  if (candidate.checks.length === 0) return <Text tone="faint">none</Text>;
  if (redChecks(candidate).length > 0) return <Mark passed={false} />;
  return candidate.checks.every(({ passed }) => passed) ? (
    <Mark passed />
  ) : (
    <Text tone="attention">{glyph.warning}</Text>
  );
}
