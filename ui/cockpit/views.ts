import { menu, pressInDialog } from '../dialogs/dialog.ts';
import { shownIteration } from '../screens/scores.ts';
import { viewContent } from '../screens/views/content.ts';
import type { ListItem } from '../screens/views/page.ts';
import type { InboxView, View } from '../store.ts';
import type { Key } from '../terminal/keys.ts';
import { answerItems } from './answering.ts';
import type { Cockpit } from './cockpit.ts';
import { diffSubjectOf, openDiff } from './diffs.ts';
import { entryOfInterest, inspecting, lastTurnIn } from './inspection.ts';
import { showDiffOf } from './inspector.ts';
import { reveal } from './reading/view.ts';

export function openInbox(cockpit: Cockpit, question: string): void {
  cockpit.set({ view: { kind: 'inbox', question, selected: -1, scroll: 0 }, search: null, selection: null });
}

/** The key that opens a view also closes it. */
export function toggleView(cockpit: Cockpit, kind: View['kind']): void {
  const { state } = cockpit;
  const { view, pinned, focus } = cockpit.ui;
  cockpit.set({ search: null, selection: null, typing: false });
  if (view?.kind === kind) {
    cockpit.set({ view: null });
  } else if (kind === 'help' || kind === 'reports') {
    cockpit.set({ view: { kind, scroll: 0 } });
  } else if (kind === 'inbox') {
    openInbox(cockpit, state.questions[0]?.id ?? '');
  } else if (kind === 'verdicts') {
    const ofDiff =
      view?.kind === 'diff' && (view.origin ?? inspecting(state, { iteration: view.iteration, turn: null }));
    reveal(cockpit, ofDiff || inspecting(state, entryOfInterest(state, pinned ? focus : null)));
  } else if (view?.kind === 'verdicts') {
    showDiffOf(cockpit, view);
  } else {
    const subject = diffSubjectOf(state, shownIteration(state)?.number ?? 0);
    if (subject) openDiff(cockpit, subject);
  }
}

/** Returns whether the view has a list. */
export function stepInList(cockpit: Cockpit, view: View, step: 1 | -1): boolean {
  const { list } = viewContent(cockpit, view);
  const item = list.at((list.findIndex(({ isChosen }) => isChosen) + step) % list.length);
  if (item) chooseListed(cockpit, item);
  return item !== undefined;
}

export function chooseListed(cockpit: Cockpit, item: ListItem): void {
  const view = item.view();
  reveal(cockpit, view, view.kind === 'diff' ? 0 : undefined);
}

export function inspectRole(cockpit: Cockpit, iteration: number, role: string): void {
  const turn = lastTurnIn(cockpit.state, iteration, role);
  if (turn) reveal(cockpit, inspecting(cockpit.state, { iteration, turn: turn.number }));
  else cockpit.refuse(`${role} had no turn in iteration ${iteration}.`);
}

/** Returns whether the inbox used the key. The rest go to the key map, so the controls work there too. */
export function pressInInbox(cockpit: Cockpit, view: InboxView, key: Key): boolean {
  const { questions } = cockpit.state;
  const question = questions.find(({ id }) => id === view.question);
  if (!question) return false;
  const step = { left: -1, right: 1 }[key.name];
  if (step) openInbox(cockpit, (questions[questions.indexOf(question) + step] ?? question).id);
  if (step || !/^(up|down|j|k|enter|\d)$/.test(key.name)) return step !== undefined;

  // Elsewhere a digit chooses a pane. Pressed out of habit, it must not accept the work.
  if (/\d/.test(key.name)) {
    if (question.choices[Number(key.name) - 1]) {
      cockpit.set({ view: { ...view, selected: Number(key.name) - 1 } });
    }
    return true;
  }
  const { next, action } = pressInDialog(menu('', answerItems(cockpit, question), '', view.selected), key);
  if (next?.kind === 'menu') cockpit.set({ view: { ...view, selected: next.selected } });
  action?.();
  return true;
}
