import type { IterationRecord, RunState } from '../../src/engine/state.ts';
import { baseOf } from '../../src/engine/steps/baseline.ts';
import { errorMessage } from '../../src/engine/usage-error.ts';
import { menu, pressInDialog } from '../dialogs/dialog.ts';
import { shownIteration } from '../screens/scores.ts';
import { viewContent } from '../screens/views/content.ts';
import type { View } from '../store.ts';
import type { Key } from '../terminal/keys.ts';
import { answerItems } from './answering.ts';
import type { Cockpit } from './cockpit.ts';
import { scrolled } from './panes.ts';

const SCROLL_KEYS = ['up', 'down', 'j', 'k', 'pageup', 'pagedown', 'home', 'end'];

export function openInbox(cockpit: Cockpit, question: string): void {
  cockpit.set({ view: { kind: 'inbox', question, selected: -1, scroll: 0 } });
}

/** The key that opens a view also closes it. */
export function toggleView(cockpit: Cockpit, kind: View['kind']): void {
  const { state, ui } = cockpit;
  const iteration =
    ui.view && 'iteration' in ui.view ? ui.view.iteration : (shownIteration(state)?.number ?? 0);
  if (ui.view?.kind === kind) cockpit.set({ view: null });
  else if (kind === 'help' || kind === 'reports') cockpit.set({ view: { kind, scroll: 0 } });
  else if (kind === 'inbox') openInbox(cockpit, state.questions[0]?.id ?? '');
  else openIteration(cockpit, kind, iteration);
}

/** Returns whether the view used the key. The rest go to the key map, so the controls work everywhere. */
export function pressInView(cockpit: Cockpit, view: View, key: Key): boolean {
  if (view.kind === 'inbox' && pressInInbox(cockpit, view, key)) return true;
  if (SCROLL_KEYS.includes(key.name)) {
    const { lines, room } = viewContent(cockpit, view);
    const last = Math.max(0, lines.length - room);
    cockpit.set({
      view: {
        ...view,
        scroll: scrolled(Math.min(view.scroll, last), key.name, { first: 0, last, page: room }),
      },
    });
    return true;
  }
  const step = { left: -1, right: 1 }[key.name];
  if (step && 'iteration' in view) {
    const target = neighbour(examined(cockpit.state), ({ number }) => number === view.iteration, step);
    if (target) openIteration(cockpit, view.kind, target.number);
    return true;
  }
  return key.name === 'enter' || key.name === 'z';
}

function pressInInbox(cockpit: Cockpit, view: Extract<View, { kind: 'inbox' }>, key: Key): boolean {
  const { questions } = cockpit.state;
  const question = questions.find(({ id }) => id === view.question);
  if (!question) return false;
  const step = { left: -1, right: 1 }[key.name];
  if (step) openInbox(cockpit, (neighbour(questions, (open) => open === question, step) ?? question).id);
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

async function openIteration(cockpit: Cockpit, kind: 'verdicts' | 'diff', iteration: number): Promise<void> {
  const { state, run } = cockpit;
  const candidate = state.iterations[iteration - 1]?.candidate;
  if (kind === 'verdicts' || !candidate) {
    cockpit.set({ view: { kind: 'verdicts', iteration, scroll: 0 } });
    return;
  }
  cockpit.set({ view: { kind, iteration, lines: null, scroll: 0 } });
  const patch = await run.diff(baseOf(state).tree, candidate.tree).catch(errorMessage);
  const { view } = cockpit.ui;
  if (view?.kind === 'diff' && view.iteration === iteration) {
    cockpit.set({ view: { ...view, lines: patch.trimEnd().split('\n') } });
  }
}

function examined(state: RunState): IterationRecord[] {
  return state.iterations.filter(({ candidate }) => candidate);
}

function neighbour<Item>(items: Item[], isCurrent: (item: Item) => boolean, step: number): Item | undefined {
  return items[items.findIndex(isCurrent) + step];
}
