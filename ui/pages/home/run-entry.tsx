import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { counted, formatDuration } from '../../../src/base/quantities.ts';
import { openFindings } from '../../../src/engine/findings/ledger.ts';
import { judgedIterations, needsPerson, runningTurns } from '../../../src/engine/state/queries.ts';
import type { RunState } from '../../../src/engine/state/state.ts';
import { phaseOf, rolesInDialog, waitsUntil } from '../../../src/engine/state/status.ts';
import type { ListedRun } from '../../../src/host/inspect-run.ts';
import { clockTime, cost, gateResult, iterationText, pauseReason } from '../../../src/reports/facts.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { taskCounts } from '../../../src/reports/tasks.ts';
import { glyph, mark, tone } from '../../style/tone.ts';
import { joinFitting } from '../../style/width.ts';
import { Line, Pointer, Toned } from '../components/text.tsx';
import { useSize } from '../terminal/context.ts';

export type ReadableRun = Exclude<ListedRun, { damage: string }>;

export const ROWS_PER_RUN = 4;
const LEAD_WIDTH = 16;
const MOST_GATES = 8;
const BAR_WIDTH = 10;

/** Where a run stands and its task, what it waits for, and how far it has come. */
export function RunEntry({ run, isChosen }: { run: ListedRun; isChosen: boolean }): ReactNode {
  const width = useSize().cols - 2 - LEAD_WIDTH;
  return (
    <Box height={ROWS_PER_RUN} flexShrink={0}>
      <Box width={LEAD_WIDTH} flexShrink={0}>
        <Line>
          <Pointer isHere={isChosen} />
          {'damage' in run ? <Toned as="bad">{glyph.warning} damaged</Toned> : standingOf(run)}
        </Line>
      </Box>
      {'damage' in run ? (
        <Box flexDirection="column" width={width}>
          <Line>{oneLine(run.records.id)}</Line>
          <Line>
            <Toned as="faint">{oneLine(run.damage)}</Toned>
          </Line>
        </Box>
      ) : (
        <Box flexDirection="column" width={width}>
          <Box justifyContent="space-between" columnGap={1}>
            <Text bold={isChosen} wrap="truncate-end">
              {oneLine(run.state.plan.task)}
            </Text>
            <Line>
              <Toned as="faint">{ageOf(run.state)} ago</Toned>
            </Line>
          </Box>
          <Line>{waitsFor(run)}</Line>
          <Line>{progressOf(run.state, width)}</Line>
        </Box>
      )}
    </Box>
  );
}

function standingOf({ state, vitals }: ReadableRun): string {
  if (state.outcome === 'stopped') return `${tone.faint(glyph.frozen)} stopped`;
  if (state.outcome) return `${mark(state.outcome !== 'rejected')} ${state.outcome}`;
  const phase = phaseOf(state, vitals);
  if (phase === 'waiting' || needsPerson(state))
    return tone.attention(tone.strong(`${glyph.working} needs you`));
  if (phase === 'running') return tone.accent(`${glyph.working} running`);
  return tone.attention(`${phase === 'paused' ? glyph.paused : glyph.warning} ${phase}`);
}

/** In its largest unit. */
function ageOf({ startedAt }: RunState): string {
  return formatDuration(Math.max(60_000, Date.now() - Date.parse(startedAt))).replace(/(?<=[a-z])\d.*/, '');
}

/** A finished run waits for nothing, and has its last gate here. */
function waitsFor({ state, vitals }: ReadableRun): string {
  if (state.outcome && state.plan.tasks) return tone.faint(taskCounts(state));
  if (state.outcome) {
    const last = judgedIterations(state).at(-1);
    return tone.faint(last ? `the last gate ${gateResult(last.gate)}` : 'it reached no gate');
  }
  const [dialog] = rolesInDialog(vitals);
  const need =
    state.questions[0]?.text ?? (dialog && `${dialog.role} ${dialog.reason}`) ?? pauseReason(state);
  if (need) return tone.attention(oneLine(need));
  if (!vitals) return tone.attention('it was cut off, and waits to be resumed');

  if (state.plan.tasks) return taskCounts(state);

  const roles = runningTurns(state).map(({ role }) => role);
  const limited = [...state.lastTurns.keys()].flatMap((role) => {
    const until = waitsUntil(state, role);
    return until ? `${role} waits out a rate limit until ${clockTime(until)}` : [];
  });
  const doings = [
    ...(roles.length > 0 ? [`${roles.join(', ')} at work`] : []),
    ...(state.checking ? ['the checks are running'] : []),
    ...limited,
  ];
  return oneLine(doings.join('; ')) || (state.iteration === 0 ? 'getting ready' : 'between two turns');
}

/** The iteration, a mark for each gate so far, and the blockers that are open. */
function progressOf(state: RunState, width: number): string {
  const gates = judgedIterations(state).map(({ gate }) => mark(gate.passed));
  const iteration =
    state.iteration > 0 ? [oneLine(iterationText(state)), gates.slice(-MOST_GATES).join('')] : [];
  const blockers = openFindings(state).filter(({ finding }) => finding.blocking).length;
  const facts = [
    {
      text: state.plan.tasks ? `${tasksBar(state)} ${iterationText(state)}` : iteration.join(' ').trim(),
      rank: 4,
    },
    { text: blockers > 0 ? counted(blockers, 'blocker') : '', rank: 2 },
    { text: tone.faint(state.id), rank: 3 },
    { text: tone.faint(state.plan.protocol), rank: 1 },
    { text: tone.faint(state.plan.scripted ? 'demo' : cost(state)), rank: 0 },
  ];
  return joinFitting(facts, tone.faint(' · '), width);
}

/** Full once every task has ended, in whatever way. */
function tasksBar({ tasks }: RunState): string {
  const ended = [...tasks.values()].filter((task) => task.ended).length;
  const full = Math.floor((BAR_WIDTH * ended) / Math.max(1, tasks.size));
  return glyph.bar[1].repeat(full) + tone.faint(glyph.bar[0].repeat(BAR_WIDTH - full));
}
