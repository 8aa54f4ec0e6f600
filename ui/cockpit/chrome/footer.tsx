import type { ReactNode } from 'react';
import type { RunState } from '../../../src/engine/state/state.ts';
import { isHalted, mayJudgeAgain } from '../../actions/availability.ts';
import { Line } from '../../components/line.tsx';
import { Text } from '../../components/text.tsx';
import { keyLabel, pairLabel } from '../../keymap.ts';
import type { Dialog } from '../../state/dialog-kinds.ts';
import { showsAllTasks } from '../../state/pane-seats.ts';
import { getPlayback, useRun } from '../../state/run.ts';
import { type UiState, useUi } from '../../state/ui.ts';
import type { Hint } from '../../style/hints.ts';
import { viewNamed, views } from '../../views/index.ts';
import type { Offer } from '../../views/view.ts';
import { whyNot } from '../input/dispatch.ts';

const READING: Offer[] = [
  [['up', 'down'], 'scroll', 5],
  ['search', 'search', 4],
  ['copy', 'copy', 3],
];

/** The keys that apply now. */
export function Footer(): ReactNode {
  const run = useRun();
  const ui = useUi((all) => all);
  if (ui.deaf && ui.dialog?.kind !== 'prompt') return <Text tone="faint">One moment…</Text>;
  return (
    <Line separator={ui.size.cols < 100 ? '  ' : '   '}>
      {offersOf(run, ui)
        .flatMap((offer) => hintOf(offer, ui))
        .map(({ key, label, rank = 0 }) => (
          <Text key={key} rank={rank}>
            <Text tone="accent">{key}</Text> {label}
          </Text>
        ))}
    </Line>
  );
}

function offersOf(run: RunState, ui: UiState): Offer[] {
  const { typing, dialog, search, selection } = ui;
  const view = viewNamed(ui.view);
  if (typing) return [['stop-typing', 'stop typing', 0]];
  if (dialog) return inDialog(dialog);
  if (search?.field) {
    return [
      { key: keyLabel('enter'), label: 'find' },
      { key: keyLabel('escape'), label: 'cancel' },
    ];
  }
  const searching: Offer = search !== null && [['next-match', 'previous-match'], 'match', 10];
  if (view) return [searching, ...(view.hints?.(run) ?? READING), ['back', 'back', 10], ['help', 'help', 9]];
  if (selection) return [searching, ...selecting(selection.anchor !== null)];
  return [...controls(run, ui), ...looking(run, ui), ['help', 'help', 9], ['leave', 'leave', 9]];
}

function inDialog(dialog: Dialog): Offer[] {
  const back = { key: keyLabel('escape'), label: 'back', rank: 1 };
  const enter = keyLabel('enter');
  if (dialog.obstacle) return [back];
  if (dialog.kind === 'menu')
    return [
      { key: pairLabel(keyLabel('up'), keyLabel('down')), label: 'move' },
      { key: enter, label: 'choose', rank: 1 },
      back,
    ];
  return [{ key: enter, label: dialog.isNewsUnseen ? 'I have read what changed' : 'confirm', rank: 1 }, back];
}

function controls(run: RunState, { focus }: UiState): Offer[] {
  const playback = getPlayback();
  if (playback) {
    return [
      ['play', playback.isPlaying ? 'pause' : 'play', 8],
      [['backward', 'forward'], 'seek', 8],
      [['previous-event', 'next-event'], 'event', 6],
      [['slower', 'faster'], 'speed', 7],
    ];
  }
  return [
    ['step', 'step', 7],
    ['pause', mayJudgeAgain(run) ? 'judge again' : isHalted(run) ? 'continue' : 'pause', 8],
    ['override', 'override', 6],
    ['escalate', 'escalate', run.plan.tasks ? 1 : 6],
    ['freeze', run.controls.frozen ? 'thaw' : 'freeze', 1],
    ['break', 'break', 0],
    ['note', 'note', run.plan.tasks ? 4 : 1],
    ['retry', 'retry', run.lastTurns.get(focus)?.state === 'failed' ? 7 : 0],
    // Whether a finding is open takes the whole ledger, which is long in a queue.
    !showsAllTasks(run) && ['waive', 'waive', 1],
    ['rewind', 'rewind', 0],
    ['act', 'actions', 2],
    ['fix', 'fix', 8],
    ['commit', 'commit', run.committed ? -2 : 8],
    ['pull-request', 'pull request', 7],
    ['amend', 'amend', 7],
  ];
}

function looking(run: RunState, { zoomed, task }: UiState): Offer[] {
  const ofViews = views.map(({ id, title, offer }): Offer => {
    const hint = offer ? offer(run) : { label: title.toLowerCase(), rank: 5 };
    return hint !== null && [id, hint.label, hint.rank];
  });
  return [
    run.outcome !== null && ['receipt', 'copy receipt', 6],
    ['open-task', 'open task', 8],
    task !== null && ['back', 'back', 9],
    ...ofViews,
    ['type', 'type', 4],
    ['zoom', zoomed ? 'unzoom' : 'zoom', 2],
    ['search', 'search', -1],
    ['copy', 'copy', -1],
  ];
}

function selecting(isMarked: boolean): Offer[] {
  return [
    [['up', 'down'], 'move', 5],
    ['mark', isMarked ? 'unmark' : 'mark', 5],
    ['copy', 'copy', 10],
    ['search', 'search', 1],
    ['back', 'back', 10],
  ];
}

function hintOf(offer: Offer, { keymap }: UiState): Hint | [] {
  if (!Array.isArray(offer)) return offer || [];
  const [actions, label, rank] = offer;
  const [action, second] = typeof actions === 'string' ? [actions] : actions;
  if (whyNot(action) || keymap.keysOf(action).length === 0) return [];
  return {
    key: second ? pairLabel(keymap.label(action), keymap.label(second)) : keymap.label(action),
    label,
    rank,
  };
}
