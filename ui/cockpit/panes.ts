import { seatOf } from '../../src/engine/state/queries.ts';
import { describeSeat } from '../../src/host/roster.ts';
import { prompt } from '../dialogs/dialog.ts';
import type { Cockpit } from './cockpit.ts';
import { inspectRole, stepInList } from './views.ts';

/** In the inspector, a pane's number stands for its role. */
export function choosePane(cockpit: Cockpit, index: number): void {
  const { view } = cockpit.ui;
  const seat = cockpit.seats[index];
  if (!seat) cockpit.refuse(`There are only ${cockpit.seats.length} panes.`);
  else if (view?.kind === 'verdicts') inspectRole(cockpit, view.iteration, seat.role);
  else focusPane(cockpit, seat.role);
}

export function focusPane(cockpit: Cockpit, role: string): void {
  cockpit.set({
    focus: role,
    pinned: true,
    typing: false,
    topLine: null,
    selection: null,
    search: null,
    view: null,
  });
}

export function chooseNext(cockpit: Cockpit, step: 1 | -1): void {
  const { seats, ui } = cockpit;
  if (ui.view && stepInList(cockpit, ui.view, step)) return;
  const seat = seats.at((seats.findIndex(({ role }) => role === ui.focus) + step) % seats.length);
  if (seat) focusPane(cockpit, seat.role);
}

/** A streaming agent reads no keys, so it gets a message in their place. */
export function enterPane(cockpit: Cockpit): void {
  const { state } = cockpit;
  const { focus: role } = cockpit.ui;
  const seat = { ...seatOf(state, role), agent: state.lastTurns.get(role)?.agent ?? '' };
  if (!describeSeat(state.plan, seat).streaming) {
    cockpit.set({ typing: true, topLine: null, selection: null, search: null });
    return;
  }
  const intro = 'Sending interrupts the turn, and resumes its conversation with your words.';
  cockpit.set({
    dialog: prompt(`Message to ${role}`, intro, (text) => cockpit.send({ name: 'message', role, text })),
  });
}

/** Undoes one thing at a time, the innermost first. */
export function goBack(cockpit: Cockpit): void {
  const { search, selection, view, topLine, zoomed } = cockpit.ui;
  if (search && view) cockpit.set({ search: null });
  else if (view?.kind === 'diff') cockpit.set({ view: view.origin });
  else if (view?.kind === 'verdicts' && view.beside) cockpit.set({ view: { ...view, beside: null } });
  else if (view) cockpit.set({ view: null });
  else if (search || selection || topLine !== null)
    cockpit.set({ search: null, selection: null, topLine: null });
  else if (zoomed) cockpit.set({ zoomed: false });
  else cockpit.set({ pinned: false });
}
