import { openFindings } from '../src/engine/findings/ledger.ts';
import { judgedIterations, waitingGate } from '../src/engine/queries.ts';
import type { RunState } from '../src/engine/state.ts';
import type { Cockpit } from './cockpit/cockpit.ts';
import { openBreak, openEscalation, openLeave, openNote, openOverride, openRetry } from './cockpit/menus.ts';
import { enterPane, focusNextPane, focusPane, goBack, scrollPane } from './cockpit/panes.ts';
import { openRewind, openWaive } from './cockpit/second-thoughts.ts';
import { toggleView } from './cockpit/views.ts';
import { shownIteration } from './screens/scores.ts';

/** One table drives dispatch, the footer, the help and the docs. */
export interface Binding {
  keys: string[];
  /** How the keys are written for a person. */
  shown: string;
  group: 'Run' | 'Look' | 'Panes' | 'Terminal';
  help: string;
  /** Its entry in the footer. Higher ranks stay longer on a narrow screen. */
  footer?: { label: string | ((cockpit: Cockpit) => string); rank: number };
  /** Why the key does nothing now. */
  disabled?(cockpit: Cockpit): string | null;
  press(cockpit: Cockpit, key: string): void;
}

export const LEAVE_PANE_KEY = 'ctrl+]';

export const bindings: Binding[] = [
  {
    keys: ['s'],
    shown: 's',
    group: 'Run',
    help: 'Step: release one turn, jury or gate, then pause again',
    footer: { label: 'step', rank: 7 },
    disabled: onceFinished,
    press: (cockpit) => cockpit.send({ name: 'step' }),
  },
  {
    keys: ['p'],
    shown: 'p',
    group: 'Run',
    help: 'Pause after the running turns, or continue',
    footer: { label: ({ state }) => (isHalted(state) ? 'continue' : 'pause'), rank: 8 },
    disabled: onceFinished,
    press: (cockpit) => cockpit.send({ name: isHalted(cockpit.state) ? 'continue' : 'pause' }),
  },
  {
    keys: ['o'],
    shown: 'o',
    group: 'Run',
    help: 'Override the waiting gate, or have the next one wait',
    footer: { label: 'override', rank: 6 },
    disabled: onceFinished,
    press: openOverride,
  },
  {
    keys: ['e'],
    shown: 'e',
    group: 'Run',
    help: 'Escalate: decide myself, second opinion, or reassign',
    footer: { label: 'escalate', rank: 6 },
    disabled: onceFinished,
    press: openEscalation,
  },
  {
    keys: ['f'],
    shown: 'f',
    group: 'Run',
    help: 'Freeze the agents and their clocks now, or thaw them',
    footer: { label: ({ state }) => (state.controls.frozen ? 'thaw' : 'freeze'), rank: 1 },
    disabled: onceFinished,
    press: (cockpit) => cockpit.send({ name: cockpit.state.controls.frozen ? 'thaw' : 'freeze' }),
  },
  {
    keys: ['b'],
    shown: 'b',
    group: 'Run',
    help: 'Break: choose when gates wait for you',
    footer: { label: 'break', rank: 0 },
    disabled: onceFinished,
    press: openBreak,
  },
  {
    keys: ['n'],
    shown: 'n',
    group: 'Run',
    help: 'Note for the next brief of the author, or of the chosen pane',
    footer: { label: 'note', rank: 1 },
    disabled: onceFinished,
    press: openNote,
  },
  {
    keys: ['r'],
    shown: 'r',
    group: 'Run',
    help: 'Retry the turn of the pane in focus',
    footer: { label: 'retry', rank: 0 },
    disabled: (cockpit) => onceFinished(cockpit) ?? beforeFirstTurn(cockpit),
    press: openRetry,
  },
  {
    keys: ['w'],
    shown: 'w',
    group: 'Run',
    help: 'Waive a finding for the rest of the run',
    footer: { label: 'waive', rank: 1 },
    disabled: (cockpit) =>
      onceFinished(cockpit) ?? (openFindings(cockpit.state).length === 0 ? 'No finding is open.' : null),
    press: openWaive,
  },
  {
    keys: ['u'],
    shown: 'u',
    group: 'Run',
    help: 'Rewind to an earlier candidate, also when the run has finished',
    footer: { label: 'rewind', rank: 0 },
    disabled: ({ state }) => (judgedIterations(state).length === 0 ? 'No gate has taken effect yet.' : null),
    press: openRewind,
  },
  {
    keys: ['v'],
    shown: 'v',
    group: 'Look',
    help: 'Verdicts: the gate, checks, warnings, every review and the findings',
    footer: { label: 'verdicts', rank: 5 },
    disabled: (cockpit) => (cockpit.state.warnings.length > 0 ? null : beforeFirstCandidate(cockpit)),
    press: (cockpit) => toggleView(cockpit, 'verdicts'),
  },
  {
    keys: ['d'],
    shown: 'd',
    group: 'Look',
    help: 'Diff of the candidate against where the run began',
    footer: { label: 'diff', rank: 3 },
    disabled: beforeFirstCandidate,
    press: (cockpit) => toggleView(cockpit, 'diff'),
  },
  {
    keys: ['t'],
    shown: 't',
    group: 'Look',
    help: 'Reports, for a protocol that writes them',
    footer: { label: 'reports', rank: 5 },
    disabled: ({ state }) => (state.reports.size === 0 ? 'There is no report.' : null),
    press: (cockpit) => toggleView(cockpit, 'reports'),
  },
  {
    keys: ['i'],
    shown: 'i',
    group: 'Look',
    help: 'Inbox: the questions that wait for you',
    footer: { label: 'inbox', rank: 8 },
    disabled: ({ state }) =>
      state.questions.length === 0 ? 'The inbox is empty: nothing waits for you.' : null,
    press: (cockpit) => toggleView(cockpit, 'inbox'),
  },
  {
    keys: [...'123456789'],
    shown: '1-9',
    group: 'Panes',
    help: 'Choose a pane, and stay on it',
    press: (cockpit, key) => focusPane(cockpit, Number(key) - 1),
  },
  {
    keys: ['tab', 'shift+tab'],
    shown: 'Tab',
    group: 'Panes',
    help: 'Next pane; with Shift, the one before',
    press: (cockpit, key) => focusNextPane(cockpit, key === 'tab' ? 1 : -1),
  },
  {
    keys: ['enter'],
    shown: '⏎',
    group: 'Panes',
    help: 'Type into the pane until Ctrl+], or message a streaming agent',
    footer: { label: 'type', rank: 4 },
    disabled: ({ state, ui }) =>
      state.lastTurns.get(ui.focus)?.state === 'running'
        ? null
        : `${ui.focus} is not at work. Leave it a note with n.`,
    press: enterPane,
  },
  {
    keys: ['z'],
    shown: 'z',
    group: 'Panes',
    help: 'Zoom the pane to the whole screen, and back',
    footer: { label: ({ ui }) => (ui.zoomed ? 'unzoom' : 'zoom'), rank: 2 },
    press: (cockpit) => cockpit.set({ zoomed: !cockpit.ui.zoomed }),
  },
  {
    keys: ['up', 'down', 'k', 'j', 'pageup', 'pagedown', 'home', 'end'],
    shown: '↑↓ PgUp PgDn',
    group: 'Panes',
    help: 'Scroll; Home and End go to either end',
    press: scrollPane,
  },
  {
    keys: ['escape'],
    shown: 'Esc',
    group: 'Terminal',
    help: 'Back; at last, let the focus follow the work again',
    press: goBack,
  },
  {
    keys: ['?'],
    shown: '?',
    group: 'Terminal',
    help: 'This help',
    footer: { label: 'help', rank: 9 },
    press: (cockpit) => toggleView(cockpit, 'help'),
  },
  {
    keys: ['ctrl+z'],
    shown: 'Ctrl+Z',
    group: 'Terminal',
    help: 'Suspend to the shell; the run goes on',
    press: ({ terminal }) => terminal.suspend(),
  },
  {
    keys: ['q', 'ctrl+c'],
    shown: 'q',
    group: 'Terminal',
    help: 'Leave: detach, pause and detach, or stop',
    footer: { label: 'leave', rank: 9 },
    press: openLeave,
  },
];

export function bindingFor(key: string): Binding | undefined {
  return bindings.find(({ keys }) => keys.includes(key));
}

function isHalted(state: RunState): boolean {
  return state.controls.paused || state.controls.frozen || waitingGate(state)?.released === false;
}

function onceFinished({ state }: Cockpit): string | null {
  return state.outcome ? `The run has finished (${state.outcome}).` : null;
}

function beforeFirstTurn({ state, ui }: Cockpit): string | null {
  return state.lastTurns.has(ui.focus) ? null : `${ui.focus} has had no turn yet.`;
}

function beforeFirstCandidate({ state }: Cockpit): string | null {
  return shownIteration(state)?.candidate ? null : 'There is no candidate yet: the author has not finished.';
}
