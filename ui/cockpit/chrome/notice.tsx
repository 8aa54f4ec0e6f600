import type { ReactNode } from 'react';
import { listed } from '../../../src/base/quantities.ts';
import { isOnlyReview, waitingGate } from '../../../src/engine/state/queries.ts';
import type { RunState } from '../../../src/engine/state/state.ts';
import { rolesInDialog } from '../../../src/engine/state/status.ts';
import { nextMove } from '../../../src/engine/turn/retry.ts';
import type { Outcome } from '../../../src/engine/vocabulary.ts';
import type { Playback } from '../../../src/host/replay/playback.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { describeEvent } from '../../../src/reports/progress.ts';
import { lastTaskCommit, taskStanding } from '../../../src/reports/tasks.ts';
import { mayJudgeAgain } from '../../actions/availability.ts';
import { useKeyLabel } from '../../components/signs.tsx';
import { Text } from '../../components/text.tsx';
import { TextField } from '../../components/text-field.tsx';
import type { Keymap } from '../../keymap.ts';
import { getPlayback, getVitals, useRun } from '../../state/run.ts';
import { type UiState, useUi } from '../../state/ui.ts';
import { glyph } from '../../style/tone.ts';

const ENDINGS: Record<Outcome, string> = {
  accepted: 'The gate passed.',
  overridden: 'Accepted by your override.',
  rejected: 'The iterations ran out.',
  stopped: 'Stopped.',
};

/** The one thing most worth saying now. */
export function Notice(): ReactNode {
  const run = useRun();
  const ui = useUi((all) => all);
  const { typing, focus, search, toast, stale, keymap } = ui;
  const playback = getPlayback();
  if (typing) {
    const isListening = run.lastTurns.get(focus)?.state === 'running';
    return (
      <Text tone="attention">
        {isListening
          ? `Typing into ${focus}: every key goes to it.`
          : `The turn of ${focus} has ended: keys go nowhere.`}
      </Text>
    );
  }
  if (search?.field) return <TextField field={search.field} maxRows={1} lead="/" />;
  if (toast?.isRefusal) return <Text tone="attention">{`${glyph.warning} ${oneLine(toast.text)}`}</Text>;
  if (toast) return <Text>{oneLine(toast.text)}</Text>;
  if (playback) return <Caption playback={playback} />;
  const task = run.tasks.get(ui.task?.id ?? '');
  if (task?.ended) return <Text>{`${oneLine(task.id)}: ${taskStanding(run, task)}`}</Text>;
  if (run.outcome && stale.length === 0) return <Text>{ending(run, run.outcome, keymap)}</Text>;
  const need = needOf(run, ui);
  return (
    <Text tone={need === null ? 'faint' : 'attention'}>{oneLine(need ?? task?.text ?? run.plan.task)}</Text>
  );
}

/** In a replay: what happened last. */
function Caption({
  playback: { landmarks, positionMs, lengthMs, state },
}: {
  playback: Playback;
}): ReactNode {
  const playKey = useKeyLabel('play');
  if (positionMs >= lengthMs && !state.outcome) {
    return (
      <Text tone="attention">
        The run had come this far when the replay began. `enbanc attach` shows it live.
      </Text>
    );
  }
  if (positionMs >= lengthMs && state.plan.tasks)
    return <Text>This is the end of the run. {playKey} plays it from the start.</Text>;
  const event = landmarks.findLast(({ ms }) => ms <= positionMs)?.event;
  if (!event) return <Text />;
  return (
    <Text>
      <Text tone="faint">{new Date(event.at).toTimeString().slice(0, 8)}</Text>{' '}
      {oneLine(describeEvent(event)[0] ?? '')}
    </Text>
  );
}

function ending(run: RunState, outcome: Outcome, keymap: Keymap): string {
  const { committed, pushed, plan } = run;
  if (committed && pushed?.commit === committed.commit) return `The work is in ${oneLine(pushed.url)}`;
  if (plan.tasks) return afterTasks(run, keymap);
  if (committed) {
    return `The work is committed, as ${committed.commit.slice(0, 7)}. ${keymap.label('pull-request')} opens a pull request.`;
  }
  if (!plan.change || !isOnlyReview(run) || outcome === 'stopped')
    return `${ENDINGS[outcome]} The work is ${whereIsWork(run)}.`;
  const ends = oneLine(`The change from ${plan.change.base.label} to ${plan.change.head.label}`);
  return outcome === 'rejected'
    ? `${ends} failed. ${keymap.label('fix')} hands the findings to an author.`
    : `${ends} passed.`;
}

function afterTasks(run: RunState, keymap: Keymap): string {
  const commit = lastTaskCommit(run);
  if (!commit) return 'No task has made a commit.';
  if (run.pushed?.commit === commit) return `The work is in ${oneLine(run.pushed.url)}`;
  return `What passed is ${whereIsWork(run)}. ${keymap.label('pull-request')} opens a pull request.`;
}

function needOf(run: RunState, { stale, keymap, view }: UiState): string | null {
  if (run.outcome) {
    const next = mayJudgeAgain(run) ? ` ${keymap.label('pause')} judges the files again.` : '';
    return `The pass is stale: ${listed(stale)} changed since.${next}`;
  }
  const question = run.questions.find(({ task }) => run.tasks.has(task ?? '')) ?? run.questions[0];
  const [dialog] = rolesInDialog(getVitals());
  // A task's question may wait all night, while an agent's dialog holds up a task that is at work.
  if (question && !(question.task && dialog))
    return view === 'inbox' ? '' : `${glyph.working} ${question.text}`;
  if (dialog)
    return `${dialog.role} ${dialog.reason}. Choose its pane, and press ${keymap.label('type')} to answer.`;
  const gate = waitingGate(run);
  if (!gate) return rateLimit(run, keymap);
  const [go, override, why] = [keymap.label('pause'), keymap.label('override'), keymap.label('verdicts')];
  const hint = view ? '' : `, ${why} shows why`;
  return `The gate waits for you: ${go} lets it ${gate.decision.passed ? 'pass' : 'block'}, ${override} overrides it${hint}.`;
}

function rateLimit(run: RunState, keymap: Keymap): string | null {
  for (const [role, { key }] of run.lastTurns) {
    const move = nextMove(run.setbacks.get(key) ?? []);
    if (move.kind !== 'wait' || run.lastTurns.get(role)?.state === 'running') continue;
    const time = new Date(move.until).toTimeString().slice(0, 5);
    return `${role} waits out a rate limit until ${time}. ${keymap.label('escalate')} gives it to another agent.`;
  }
  return null;
}

function whereIsWork({ plan }: RunState): string {
  if (plan.worktree) return `on ${plan.worktree.branch}`;
  return plan.commits === null
    ? 'in your folder, uncommitted'
    : 'in your folder, and `git log` shows its commits';
}
