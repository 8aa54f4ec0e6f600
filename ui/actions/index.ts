import { errorMessage } from '../../src/base/errors.ts';
import { openFindings } from '../../src/engine/findings/ledger.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import type { Playback } from '../../src/host/replay/playback.ts';
import { readForReceipt } from '../../src/reports/receipt/read.ts';
import { receipt } from '../../src/reports/receipt/receipt.ts';
import type { Action } from '../bindings.ts';
import { taskInFocus } from '../places/tasks.ts';
import { send, toggle } from '../state/commands.ts';
import { openTask } from '../state/navigation.ts';
import { showsAllTasks } from '../state/pane-seats.ts';
import type { Motion } from '../state/reader.ts';
import { getArchive, getPlayback, getVitals } from '../state/run.ts';
import { copy, getTerminal } from '../state/terminal.ts';
import { refuse } from '../state/toast.ts';
import { getUi, setUi } from '../state/ui.ts';
import {
  openAmend,
  openCommit,
  openFix,
  openPullRequest,
  whyNoAmend,
  whyNoCommit,
  whyNoFix,
  whyNoPullRequest,
} from './after-run.ts';
import {
  isHalted,
  mayJudgeAgain,
  onceFinished,
  onceTaskEnded,
  whyNoOverride,
  whyNoPane,
  whyNoRewind,
  whyNoTyping,
  whyNoWaiver,
} from './availability.ts';
import type { Behaviour } from './behaviour.ts';
import {
  openActions,
  openBreak,
  openEscalation,
  openLeave,
  openNote,
  openOverride,
  openRetry,
} from './controls.ts';
import { chooseNextPane, choosePane, enterPane, goBack } from './panes.ts';
import { currentReader, findAgain, openSearch } from './search.ts';
import { openRewind, openWaive } from './second-thoughts.ts';
import { openThemes } from './themes.ts';

/** What the actions of `bindings.ts` do, where the open view does not say otherwise. Those of `inspection` are the views' alone. */
export const actions: Partial<Record<Action, Behaviour>> = {
  step: untilFinished(() => send({ name: 'step' })),
  pause: { press: pauseOrGoOn, disabled: (run) => !mayJudgeAgain(run) && onceFinished(run) },
  override: untilFinished(openOverride, whyNoOverride),
  escalate: untilFinished(openEscalation),
  freeze: untilFinished(() => toggle(({ controls }) => ({ name: controls.frozen ? 'thaw' : 'freeze' }))),
  break: untilFinished(openBreak),
  note: untilFinished(openNote, (run) => onceTaskEnded(run, getUi().task?.id)),
  retry: untilFinished(
    openRetry,
    ({ lastTurns }) => !lastTurns.has(getUi().focus) && `${getUi().focus} has had no turn yet.`,
  ),
  waive: {
    press: openWaive,
    disabled: (run) => whyNoWaiver(run) ?? (openFindings(run).length === 0 && 'No finding is open.'),
  },
  rewind: { press: openRewind, disabled: whyNoRewind },
  act: untilFinished(
    openActions,
    ({ plan }) => plan.actions.length === 0 && `${plan.protocol} has no actions of its own.`,
  ),
  fix: { press: openFix, disabled: whyNoFix },
  amend: { press: openAmend, disabled: whyNoAmend },
  commit: { press: openCommit, disabled: whyNoCommit },
  'pull-request': { press: openPullRequest, disabled: whyNoPullRequest },

  receipt: { press: copyReceipt },
  theme: { press: openThemes },

  pane: { press: choosePane, disabled: whyNoPane },
  next: { press: (run) => chooseNextPane(run, 1) },
  previous: { press: (run) => chooseNextPane(run, -1) },
  type: { press: typeOrCopy, disabled: (run) => whyNoPane(run) ?? whyNoTyping(run) },
  'open-task': {
    press: () => openTask(taskInFocus() ?? ''),
    disabled: (run) =>
      (!showsAllTasks(run) || taskInFocus() === null) &&
      'That is for the pane of a task, on the main screen of a queue.',
  },
  zoom: { press: () => setUi({ zoomed: !getUi().zoomed, view: null }), disabled: whyNoPane },
  'stop-typing': { press: () => setUi({ typing: false }) },

  up: moving({ rows: -1 }),
  down: moving({ rows: 1 }),
  'page-up': moving({ pages: -1 }),
  'page-down': moving({ pages: 1 }),
  top: moving({ rows: -Infinity }),
  bottom: moving({ rows: Infinity }),
  search: { press: openSearch, disabled: whyNoPane },
  copy: { press: () => currentReader()?.copy(), disabled: whyNoPane },
  'next-match': { press: () => findAgain(1) },
  'previous-match': { press: () => findAgain(-1) },
  mark: { press: markLine },

  play: inReplay((playback) => playback.toggle()),
  backward: inReplay((playback) => playback.skip(-1)),
  forward: inReplay((playback) => playback.skip(1)),
  'previous-event': inReplay((playback) => playback.toLandmark(-1)),
  'next-event': inReplay((playback) => playback.toLandmark(1)),
  slower: inReplay((playback) => playback.setSpeed(playback.speed / 2)),
  faster: inReplay((playback) => playback.setSpeed(playback.speed * 2)),

  back: { press: goBack },
  redraw: { press: () => getTerminal().redraw() },
  suspend: { press: () => getTerminal().suspend() },
  leave: { press: openLeave },
};

function pauseOrGoOn(run: RunState): void {
  if (mayJudgeAgain(run)) send({ name: 'resume', caps: {}, agents: {} });
  else toggle((now) => ({ name: isHalted(now) ? 'continue' : 'pause' }));
}

async function copyReceipt(): Promise<void> {
  try {
    copy(receipt(await readForReceipt(getArchive().records, getPlayback() ? null : getVitals())));
  } catch (error) {
    refuse(errorMessage(error));
  }
}

function typeOrCopy(run: RunState): void {
  if (getUi().selection) currentReader()?.copy();
  else if (!getUi().view) enterPane(run);
}

function markLine(): void {
  const { selection } = getUi();
  if (selection) setUi({ selection: { ...selection, anchor: selection.anchor ? null : selection.cursor } });
}

function untilFinished(press: Behaviour['press'], disabled?: Behaviour['disabled']): Behaviour {
  return { press, disabled: (run) => onceFinished(run) ?? disabled?.(run) ?? null };
}

function moving(motion: Motion): Behaviour {
  return { press: () => currentReader()?.move(motion), disabled: whyNoPane };
}

function inReplay(press: (playback: Playback) => void): Behaviour {
  return {
    press() {
      const playback = getPlayback();
      if (playback) press(playback);
    },
  };
}
