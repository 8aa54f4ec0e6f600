import { errorMessage } from '../../src/base/errors.ts';
import { openFindings } from '../../src/engine/findings/ledger.ts';
import type { Playback } from '../../src/host/replay/playback.ts';
import { readForReceipt } from '../../src/reports/receipt/read.ts';
import { receipt } from '../../src/reports/receipt/receipt.ts';
import type { Action } from '../bindings.ts';
import { bindingOf } from '../keymap.ts';
import { shownIteration } from '../screens/scores.ts';
import type { DiffView, InspectorView } from '../store.ts';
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
import { isHalted, mayJudgeAgain, onceFinished, whyNoRewind, whyNoTyping } from './availability.ts';
import type { Cockpit } from './cockpit.ts';
import { diffSubjectOf } from './diffs.ts';
import { chosenFinding } from './inspection.ts';
import { follow, nextPart, openComparison, openInEditor, stepFinding, stepIteration } from './inspector.ts';
import {
  openActions,
  openBreak,
  openEscalation,
  openLeave,
  openNote,
  openOverride,
  openRetry,
} from './menus.ts';
import { chooseNext, choosePane, enterPane, goBack } from './panes.ts';
import type { Motion } from './reading/reader.ts';
import { findAgain, openSearch, readerOf } from './reading/search.ts';
import { openRewind, openWaive } from './second-thoughts.ts';
import { openThemes } from './themes.ts';
import { toggleView } from './views.ts';

interface Behaviour {
  press(cockpit: Cockpit, key: string): unknown;
  /** Why the key does nothing now. */
  disabled?(cockpit: Cockpit): string | null | false;
}

const NO_CANDIDATE = 'There is no candidate yet: the author has not finished.';

/** What each action of `bindings.ts` does. */
export const actions: Record<Action, Behaviour> = {
  step: untilFinished((cockpit) => cockpit.send({ name: 'step' })),
  pause: { press: pauseOrGoOn, disabled: (cockpit) => !mayJudgeAgain(cockpit) && onceFinished(cockpit) },
  override: untilFinished(openOverride),
  escalate: untilFinished(openEscalation),
  freeze: untilFinished((cockpit) =>
    cockpit.toggle(() => ({ name: cockpit.state.controls.frozen ? 'thaw' : 'freeze' })),
  ),
  break: untilFinished(openBreak),
  note: untilFinished(openNote),
  retry: untilFinished(
    openRetry,
    ({ state, ui }) => !state.lastTurns.has(ui.focus) && `${ui.focus} has had no turn yet.`,
  ),
  waive: {
    press: openWaive,
    disabled(cockpit) {
      const { state, ui } = cockpit;
      const isNoneOpen = !chosenFinding(state, ui.view) && openFindings(state).length === 0;
      // The next review of a change goes by the waivers of a finished one.
      return (!state.plan.change && onceFinished(cockpit)) || (isNoneOpen && 'No finding is open.');
    },
  },
  rewind: { press: openRewind, disabled: ({ state }) => whyNoRewind(state) },
  act: untilFinished(
    openActions,
    ({ state: { plan } }) => plan.actions.length === 0 && `${plan.protocol} has no actions of its own.`,
  ),
  fix: { press: openFix, disabled: ({ state }) => whyNoFix(state) },
  amend: { press: openAmend, disabled: ({ state }) => whyNoAmend(state) },
  commit: { press: openCommit, disabled: ({ state }) => whyNoCommit(state) },
  'pull-request': { press: openPullRequest, disabled: ({ state }) => whyNoPullRequest(state) },

  verdicts: {
    press: (cockpit) => toggleView(cockpit, 'verdicts'),
    disabled: ({ state }) => state.turns.length + state.warnings.length === 0 && 'No turn has begun yet.',
  },
  diff: {
    press: (cockpit) => toggleView(cockpit, 'diff'),
    disabled: ({ state }) => !diffSubjectOf(state, shownIteration(state)?.number ?? 0) && NO_CANDIDATE,
  },
  reports: {
    press: (cockpit) => toggleView(cockpit, 'reports'),
    disabled: ({ state }) => state.reports.size === 0 && 'There is no report.',
  },
  inbox: {
    press: (cockpit) => toggleView(cockpit, 'inbox'),
    disabled: ({ state }) => state.questions.length === 0 && 'The inbox is empty: nothing waits for you.',
  },
  receipt: { press: copyReceipt },
  theme: { press: openThemes },

  pane: { press: (cockpit, key) => choosePane(cockpit, Number(key) - 1) },
  next: { press: (cockpit) => chooseNext(cockpit, 1) },
  previous: { press: (cockpit) => chooseNext(cockpit, -1) },
  type: { press: typeOrCopy, disabled: whyNoTyping },
  zoom: { press: (cockpit) => cockpit.set({ zoomed: !cockpit.ui.zoomed, view: null }) },
  'stop-typing': { press: (cockpit) => cockpit.set({ typing: false }) },

  up: moving({ rows: -1 }),
  down: moving({ rows: 1 }),
  'page-up': moving({ pages: -1 }),
  'page-down': moving({ pages: 1 }),
  top: moving({ rows: -Infinity }),
  bottom: moving({ rows: Infinity }),
  search: { press: openSearch },
  copy: { press: (cockpit) => readerOf(cockpit).copy() },
  'next-match': { press: (cockpit) => findAgain(cockpit, 1) },
  'previous-match': { press: (cockpit) => findAgain(cockpit, -1) },
  mark: { press: markLine },

  follow: inInspection(follow),
  earlier: inInspection((cockpit, view) => stepIteration(cockpit, view, -1)),
  later: inInspection((cockpit, view) => stepIteration(cockpit, view, 1)),
  'next-finding': inInspection((cockpit, view) => stepFinding(cockpit, view, 1)),
  'previous-finding': inInspection((cockpit, view) => stepFinding(cockpit, view, -1)),
  part: {
    ...inInspection((cockpit, view) => view.kind === 'verdicts' && nextPart(cockpit, view)),
    disabled: ({ ui: { view } }) =>
      (view?.kind !== 'verdicts' || view.turn === null) && 'Choose a turn in the inspector first.',
  },
  compare: inInspection(openComparison),
  edit: inInspection(openInEditor),

  play: inReplay((playback) => playback.toggle()),
  backward: inReplay((playback) => playback.skip(-1)),
  forward: inReplay((playback) => playback.skip(1)),
  'previous-event': inReplay((playback) => playback.toLandmark(-1)),
  'next-event': inReplay((playback) => playback.toLandmark(1)),
  slower: inReplay((playback) => playback.setSpeed(playback.speed / 2)),
  faster: inReplay((playback) => playback.setSpeed(playback.speed * 2)),

  back: { press: goBack },
  help: { press: (cockpit) => toggleView(cockpit, 'help') },
  redraw: { press: (cockpit) => cockpit.redraw() },
  suspend: { press: ({ terminal }) => terminal.suspend() },
  leave: { press: openLeave },
};

export function whyNot(cockpit: Cockpit, action: Action): string | null {
  if (cockpit.playback && ['Run', 'After the run'].includes(bindingOf(action).group))
    return 'This is a replay: it changes nothing.';
  return actions[action].disabled?.(cockpit) || null;
}

function pauseOrGoOn(cockpit: Cockpit): void {
  if (mayJudgeAgain(cockpit)) cockpit.send({ name: 'resume', caps: {}, agents: {} });
  else cockpit.toggle(() => ({ name: isHalted(cockpit.state) ? 'continue' : 'pause' }));
}

async function copyReceipt(cockpit: Cockpit): Promise<void> {
  try {
    cockpit.copy(
      receipt(await readForReceipt(cockpit.archive.records, cockpit.playback ? null : cockpit.vitals)),
    );
  } catch (error) {
    cockpit.refuse(errorMessage(error));
  }
}

function typeOrCopy(cockpit: Cockpit): void {
  if (cockpit.ui.selection) readerOf(cockpit).copy();
  else if (!cockpit.ui.view) enterPane(cockpit);
}

function markLine(cockpit: Cockpit): void {
  const { selection } = cockpit.ui;
  if (selection)
    cockpit.set({ selection: { ...selection, anchor: selection.anchor ? null : selection.cursor } });
}

function untilFinished(press: Behaviour['press'], disabled?: Behaviour['disabled']): Behaviour {
  return { press, disabled: (cockpit) => onceFinished(cockpit) ?? disabled?.(cockpit) ?? null };
}

function moving(motion: Motion): Behaviour {
  return { press: (cockpit) => readerOf(cockpit).move(motion) };
}

function inInspection(press: (cockpit: Cockpit, view: InspectorView | DiffView) => unknown): Behaviour {
  return {
    press(cockpit) {
      const { view } = cockpit.ui;
      if (view?.kind === 'verdicts' || view?.kind === 'diff') press(cockpit, view);
    },
  };
}

function inReplay(press: (playback: Playback) => void): Behaviour {
  return { press: ({ playback }) => playback && press(playback) };
}
