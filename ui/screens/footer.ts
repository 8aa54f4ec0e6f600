import type { Action } from '../bindings.ts';
import { whyNot } from '../cockpit/actions.ts';
import { isHalted, mayJudgeAgain } from '../cockpit/availability.ts';
import type { Cockpit } from '../cockpit/cockpit.ts';
import { chosenFinding } from '../cockpit/inspection.ts';
import { dialogHints } from '../dialogs/dialog.ts';
import { keyLabel } from '../keymap.ts';
import type { View } from '../store.ts';
import { type Hint, hintLine } from '../style/hints.ts';
import { tone } from '../style/tone.ts';

/** Higher ranks stay longer on a narrow screen. Two actions share one hint, as in `←→ iteration`. */
type Offer = [actions: Action | [Action, Action], label: string, rank: number];

const ALWAYS: Offer[] = [
  ['help', 'help', 9],
  ['leave', 'leave', 9],
];

export function footerLine(cockpit: Cockpit): string {
  const { size, deaf } = cockpit.ui;
  return deaf ? tone.faint(' One moment…') : hintLine(hints(cockpit), size.cols);
}

function hints(cockpit: Cockpit): Hint[] {
  const { typing, dialog, search, selection, view } = cockpit.ui;
  if (typing) return offered(cockpit, [['stop-typing', 'stop typing', 0]]);
  if (dialog) return dialogHints(dialog);
  if (search?.field)
    return [
      { key: keyLabel('enter'), label: 'find' },
      { key: keyLabel('escape'), label: 'cancel' },
    ];
  if (view?.kind === 'inbox') return inboxHints(cockpit);
  const searching: Offer[] = search ? [[['next-match', 'previous-match'], 'match', 10]] : [];
  if (view)
    return offered(cockpit, [
      ...searching,
      ...inView(cockpit, view),
      ['back', 'back', 10],
      ['help', 'help', 9],
    ]);
  if (selection) return offered(cockpit, [...searching, ...selecting(selection.anchor !== null)]);
  return offered(cockpit, [...controls(cockpit), ...looking(cockpit), ...ALWAYS]);
}

function controls(cockpit: Cockpit): Offer[] {
  const { state, playback } = cockpit;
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
    ['pause', mayJudgeAgain(cockpit) ? 'judge again' : isHalted(state) ? 'continue' : 'pause', 8],
    ['override', 'override', 6],
    ['escalate', 'escalate', 6],
    ['freeze', state.controls.frozen ? 'thaw' : 'freeze', 1],
    ['break', 'break', 0],
    ['note', 'note', 1],
    ['retry', 'retry', state.lastTurns.get(cockpit.ui.focus)?.state === 'failed' ? 7 : 0],
    ['waive', 'waive', 1],
    ['rewind', 'rewind', 0],
    ['act', 'actions', 2],
    ['fix', 'fix', 8],
    ['commit', 'commit', state.committed ? -2 : 8],
    ['pull-request', 'pull request', 7],
    ['amend', 'amend', 7],
  ];
}

function looking({ state, ui }: Cockpit): Offer[] {
  const receipt: Offer[] = state.outcome ? [['receipt', 'copy receipt', 6]] : [];
  return [
    ...receipt,
    ['verdicts', 'verdicts', 5],
    ['diff', 'diff', 3],
    ['reports', 'reports', 5],
    ['inbox', 'inbox', 8],
    ['type', 'type', 4],
    ['zoom', ui.zoomed ? 'unzoom' : 'zoom', 2],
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

function inView({ state }: Cockpit, view: View): Offer[] {
  if (view.kind !== 'verdicts' && view.kind !== 'diff') {
    return [
      [['up', 'down'], 'scroll', 5],
      ['search', 'search', 4],
      ['copy', 'copy', 3],
    ];
  }
  const hasFinding = chosenFinding(state, view) !== undefined;
  const own: Offer[] =
    view.kind === 'diff'
      ? [
          ['next', 'file', 7],
          [['previous-finding', 'next-finding'], 'finding', 6],
        ]
      : [
          ['next', 'turn', 7],
          ['part', view.part === 'reasoning' ? 'brief' : 'more', 6],
        ];
  const toLine: Offer[] = hasFinding
    ? [
        ['follow', view.kind === 'diff' ? 'judge' : 'its line', 8],
        ['waive', 'waive', 5],
      ]
    : [];
  const toDiff: Offer[] = hasFinding || view.kind === 'diff' ? [] : [['diff', 'diff', 6]];
  const others: Offer[] = state.iterations.length > 1 ? [[['earlier', 'later'], 'iteration', 5]] : [];
  return [
    ...toLine,
    ...toDiff,
    ...own,
    ...others,
    ['compare', 'compare', 3],
    ['edit', 'edit', 3],
    ['search', 'search', 2],
    ['copy', 'copy', 1],
    ['rewind', 'rewind', 0],
    ['override', 'override', 0],
  ];
}

function inboxHints(cockpit: Cockpit): Hint[] {
  const arrows = (first: string, second: string): string => pair(keyLabel(first), keyLabel(second));
  return [
    { key: `${arrows('up', 'down')} 1-9`, label: 'select', rank: 10 },
    { key: keyLabel('enter'), label: 'answer', rank: 10 },
    ...(cockpit.state.questions.length > 1
      ? [{ key: arrows('left', 'right'), label: 'other questions', rank: 9 }]
      : []),
    ...offered(cockpit, [
      ['back', 'back', 10],
      [['page-up', 'page-down'], 'scroll', 4],
      ['verdicts', 'verdicts', 5],
      ['diff', 'diff', 3],
    ]),
  ];
}

function offered(cockpit: Cockpit, offers: Offer[]): Hint[] {
  return offers.flatMap(([offer, label, rank]) => {
    const [action, second] = typeof offer === 'string' ? [offer] : offer;
    if (whyNot(cockpit, action) || cockpit.keymap.keysOf(action).length === 0) return [];
    const key = cockpit.keymap.label(action);
    return { key: second ? pair(key, cockpit.keymap.label(second)) : key, label, rank };
  });
}

function pair(first: string, second: string): string {
  return /^[←↑]$/.test(first) ? first + second : `${first}/${second}`;
}
