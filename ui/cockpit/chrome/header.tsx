import type { ReactNode } from 'react';
import { formatDuration } from '../../../src/base/quantities.ts';
import { isWorking, waitingGate } from '../../../src/engine/state/queries.ts';
import type { RunState } from '../../../src/engine/state/state.ts';
import { rolesInDialog } from '../../../src/engine/state/status.ts';
import { cost, iterationText, pauseReason } from '../../../src/reports/facts.ts';
import { Line } from '../../components/line.tsx';
import { Live, Text } from '../../components/text.tsx';
import { WindowTitle } from '../../paint/regions.tsx';
import { hasRunningTask } from '../../places/tasks.ts';
import { getPlayback, getVitals, msSinceLastEvent, useRun } from '../../state/run.ts';
import { useUi } from '../../state/ui.ts';
import { glyph } from '../../style/tone.ts';

export function Header(): ReactNode {
  const run = useRun();
  const isStale = useUi(({ stale }) => stale.length > 0);
  const needs = run.questions.length + rolesInDialog(getVitals()).length;
  const right = (
    <>
      <Text tone="faint" rank={3}>
        {`  ${run.plan.scripted ? 'scripted agents' : cost(run)}`}
      </Text>
      <Text tone="faint" rank={4}>
        <Live>{() => `  ${formatDuration(workedMs(run))}`}</Live>
      </Text>
      {needs > 0 && (
        <Text
          tone="attention"
          bold
        >{`  ${glyph.working} ${needs} ${needs === 1 ? 'needs' : 'need'} you`}</Text>
      )}
    </>
  );
  return (
    <>
      <WindowTitle text={windowTitle(run, needs)} />
      <Line right={right}>
        <Text rank={2} bold>
          {getPlayback() ? 'replay' : 'enbanc'}
        </Text>
        <Text rank={1}> · {run.plan.protocol}</Text>
        <Text rank={0}> · {run.id}</Text>
        {run.iteration > 0 && <Text rank={5}>{`   ${iterationText(run)}`}</Text>}
        {'   '}
        {isStale ? (
          <Text tone="attention">{`${glyph.warning} ${run.outcome}, stale`}</Text>
        ) : (
          <RunStatus run={run} />
        )}
      </Line>
    </>
  );
}

export function RunStatus({ run }: { run: RunState }): ReactNode {
  const { outcome, questions, controls } = run;
  if (outcome === 'accepted' || outcome === 'overridden')
    return <Text tone="good" bold>{`${glyph.pass} ${outcome}`}</Text>;
  if (outcome) return <Text tone="bad" bold>{`${glyph.fail} ${outcome}`}</Text>;
  if (controls.stopping) return <Text tone="attention">stopping</Text>;
  if (controls.frozen) return <Text tone="attention">{glyph.frozen} frozen</Text>;
  const goesOn = questions.every(({ task }) => task !== null) && hasRunningTask(run);
  const reason = questions.length > 0 && !isWorking(run) && !goesOn ? 'waiting for you' : pauseReason(run);
  return reason ? (
    <Text tone="attention">{`${glyph.paused} ${reason}`}</Text>
  ) : (
    <Text tone="accent">{glyph.working} running</Text>
  );
}

/** For a tab or a window that is out of sight. It holds no word of an agent's. */
function windowTitle(run: RunState, needs: number): string {
  const isWaiting = needs > 0 || Boolean(waitingGate(run)?.hold);
  const standing = run.outcome ?? (isWaiting ? 'needs you' : pauseReason(run) ? 'paused' : 'running');
  return `${getPlayback() ? 'replay' : standing} - enbanc ${run.id}`;
}

function workedMs(run: RunState): number {
  return run.workedMs + (isWorking(run) ? msSinceLastEvent() : 0);
}
