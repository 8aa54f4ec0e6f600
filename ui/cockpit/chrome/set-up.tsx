import type { ReactNode } from 'react';
import { formatDuration } from '../../../src/base/quantities.ts';
import type { RunState } from '../../../src/engine/state/state.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { Line } from '../../components/line.tsx';
import { Popup } from '../../components/popup.tsx';
import { Live, Text } from '../../components/text.tsx';
import { msSinceLastEvent, useRun } from '../../state/run.ts';
import { useUi } from '../../state/ui.ts';
import { glyph } from '../../style/tone.ts';

interface Step {
  text: string;
  isDone: boolean;
}

/** What the host is doing before the first turn, over the panes that are still empty. */
export function SetUp(): ReactNode {
  const isShown = useRun(isSettingUp);
  const isCovered = useUi(({ view, dialog }) => view !== null || dialog !== null);
  return isShown && !isCovered && <Steps />;
}

export function isSettingUp({
  turns,
  outcome,
  questions,
  gate,
  controls,
  iterations,
  tasks,
}: RunState): boolean {
  const isWaiting = questions.length > 0 || gate !== null || controls.held.size > 0 || controls.frozen;
  return (
    turns.length === 0 &&
    iterations.length <= 1 &&
    ![...tasks.values()].some(({ ended }) => ended?.type === 'task.passed') &&
    !outcome &&
    !isWaiting
  );
}

function Steps(): ReactNode {
  const steps = useRun(stepsOf);
  const current = steps.find(({ isDone }) => !isDone);
  return (
    <Popup title="Setting up" widest={64} tone="faint">
      {steps.map((step) =>
        step === current ? (
          <Line key={step.text} right={<Live>{() => formatDuration(Math.max(0, msSinceLastEvent()))}</Live>}>
            <Text tone="accent">{glyph.working}</Text> {step.text}
          </Line>
        ) : (
          <Text key={step.text} tone="faint">{`${step.isDone ? glyph.pass : glyph.idle} ${step.text}`}</Text>
        ),
      )}
    </Popup>
  );
}

function stepsOf({ plan, base, change, baseline, iterations }: RunState): Step[] {
  const hasChecks = plan.checks.length > 0;
  const steps = [
    { text: 'Take a snapshot of your files', isDone: base !== null },
    plan.change && { text: 'Read the change', isDone: change !== null },
    hasChecks && {
      text: `Copy the project, and check it: ${oneLine(plan.checks.join('; '))}`,
      isDone: baseline !== null,
    },
    plan.change && hasChecks && { text: 'Check the change', isDone: Boolean(iterations[0]?.candidate) },
    { text: plan.change ? 'Make the reviewers’ copies' : 'Prepare the first turn', isDone: false },
  ];
  return steps.filter((step) => typeof step === 'object' && step !== null);
}
