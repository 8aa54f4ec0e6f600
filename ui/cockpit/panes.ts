import { seatOf } from '../../src/engine/queries.ts';
import { describeSeat } from '../../src/host/roster.ts';
import { prompt } from '../dialogs/dialog.ts';
import type { Cockpit } from './cockpit.ts';

export function focusPane(cockpit: Cockpit, index: number): void {
  const seat = cockpit.seats[index];
  if (seat) cockpit.set({ focus: seat.role, pinned: true, topLine: null, view: null });
  else cockpit.refuse(`There are only ${cockpit.seats.length} panes.`);
}

export function focusNextPane(cockpit: Cockpit, step: 1 | -1): void {
  const { seats, ui } = cockpit;
  const index = seats.findIndex(({ role }) => role === ui.focus);
  focusPane(cockpit, (index + step + seats.length) % seats.length);
}

export function scrollPane(cockpit: Cockpit, key: string): void {
  const { focus, topLine } = cockpit.ui;
  const pane = cockpit.run.pane(focus);
  const { oldest, live } = pane.lineRange;
  const line = scrolled(Math.max(oldest, topLine ?? live), key, {
    first: oldest,
    last: live,
    page: pane.size.rows,
  });
  cockpit.set({ topLine: line === live ? null : line });
}

/** Where a scrolling key leads. Any other key leads nowhere new. */
export function scrolled(
  from: number,
  key: string,
  { first, last, page }: { first: number; last: number; page: number },
): number {
  const stride = Math.max(1, page - 1);
  const steps: Record<string, number> = {
    up: -1,
    k: -1,
    down: 1,
    j: 1,
    pageup: -stride,
    pagedown: stride,
    home: -Infinity,
    end: Infinity,
  };
  return Math.max(first, Math.min(last, from + (steps[key] ?? 0)));
}

/** A streaming agent reads no keys, so it gets a message in their place. */
export function enterPane(cockpit: Cockpit): void {
  const { state } = cockpit;
  const { focus: role } = cockpit.ui;
  const seat = { ...seatOf(state, role), agent: state.lastTurns.get(role)?.agent ?? '' };
  if (!describeSeat(state.plan, seat).streaming) {
    cockpit.set({ typing: true, topLine: null });
    return;
  }
  const intro = 'Sending interrupts the turn, and resumes its conversation with your words.';
  cockpit.set({
    dialog: prompt(`Message to ${role}`, intro, (text) => cockpit.send({ name: 'message', role, text })),
  });
}

/** Undoes one thing at a time, the innermost first. */
export function goBack(cockpit: Cockpit): void {
  const { view, topLine, zoomed } = cockpit.ui;
  if (view) cockpit.set({ view: null });
  else if (topLine !== null) cockpit.set({ topLine: null });
  else if (zoomed) cockpit.set({ zoomed: false });
  else cockpit.set({ pinned: false });
}
