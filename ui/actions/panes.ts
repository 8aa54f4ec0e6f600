import { seatOf } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import { describeSeat } from '../../src/host/roster.ts';
import { send } from '../state/commands.ts';
import { openPrompt } from '../state/dialog.ts';
import { leaveTask, leaveView } from '../state/navigation.ts';
import { paneSeats } from '../state/pane-seats.ts';
import { refuse } from '../state/toast.ts';
import { getUi, setUi } from '../state/ui.ts';

/** Hands on the role whose pane has a number key. */
export function choosePane(run: RunState, key: string, choose = focusPane): void {
  const seats = paneSeats(run);
  const seat = seats[Number(key) - 1];
  if (seat) choose(seat.role);
  else refuse(`There are only ${seats.length} panes.`);
}

export function focusPane(role: string): void {
  setUi({
    focus: role,
    pinned: true,
    typing: false,
    topLine: null,
    selection: null,
    search: null,
    view: null,
  });
}

export function chooseNextPane(run: RunState, step: 1 | -1): void {
  const seats = paneSeats(run);
  const seat = seats.at((seats.findIndex(({ role }) => role === getUi().focus) + step) % seats.length);
  if (seat) focusPane(seat.role);
}

/** A streaming agent reads no keys, so it gets a message in their place. */
export function enterPane(now: RunState): void {
  const { focus: role } = getUi();
  const seat = { ...seatOf(now, role), agent: now.lastTurns.get(role)?.agent ?? '' };
  if (!describeSeat(now.plan, seat).streaming) {
    setUi({ typing: true, topLine: null, selection: null, search: null });
    return;
  }
  openPrompt(({ lastTurns, plan }) => {
    const turn = lastTurns.get(role);
    if (turn?.state !== 'running') return `The turn of ${role} has ended.`;
    return {
      title: `Message to ${role}`,
      intro: 'Sending interrupts the turn, and resumes its conversation with your words.',
      subject: `${role} is at work in ${plan.tasks ? `turn ${turn.number}` : `iteration ${turn.iteration}`}.`,
      submit: (text) => send({ name: 'message', role, text }),
    };
  });
}

/** Undoes one thing at a time, the innermost first. */
export function goBack(): void {
  const { search, selection, view, topLine, zoomed, task } = getUi();
  if (search && view) setUi({ search: null });
  else if (view) leaveView();
  else if (search || selection || topLine !== null) setUi({ search: null, selection: null, topLine: null });
  else if (zoomed) setUi({ zoomed: false });
  else if (task) leaveTask();
  else setUi({ pinned: false });
}
