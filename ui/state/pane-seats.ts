import { currentIteration, seatsIn } from '../../src/engine/state/queries.ts';
import type { RunState, TaskRecord } from '../../src/engine/state/state.ts';
import { rolesInDialog } from '../../src/engine/state/status.ts';
import type { Seat } from '../../src/engine/vocabulary.ts';
import { isContest } from './rivals.ts';
import { getVitals } from './run.ts';
import { getUi } from './ui.ts';

/** The seats that have a pane now, in the order of the number keys. In a queue as a whole, each task at work has one. */
export function paneSeats(run: RunState): Seat[] {
  if (showsAllTasks(run)) {
    const roles = [...run.tasks.values()].flatMap((task) => (task.hasSlot && leadingRole(task)) || []);
    return roles.flatMap((name) => run.seats.find(({ role }) => role === name) ?? []);
  }
  const seats = seatsIn(run, currentIteration(run));
  // Seats that are added side by side come in any order.
  return run.plan.tasks || isContest(run) ? seats.sort(byPlan(run)) : seats;
}

export function showsAllTasks({ plan }: RunState): boolean {
  return plan.tasks !== undefined && getUi().task === null;
}

/** The role whose pane stands for a task: one that the operator is busy with, else one that needs them, else one at work. */
export function leadingRole({ turns }: TaskRecord): string | undefined {
  const { focus, typing, topLine, selection, search, view } = getUi();
  const isBusy = typing || topLine !== null || selection !== null || (search !== null && !view);
  if (isBusy && turns.some(({ role }) => role === focus)) return focus;
  const running = turns.filter(({ state }) => state === 'running');
  const asking = rolesInDialog(getVitals()).find(({ role }) => running.some((turn) => turn.role === role));
  return (asking ?? running[0] ?? turns.at(-1))?.role;
}

function byPlan({ plan }: RunState): (one: Seat, other: Seat) => number {
  const place = (seat: Seat): number => plan.seats.findIndex(({ role }) => role === (seat.like ?? seat.role));
  return (one, other) => place(one) - place(other) || one.role.localeCompare(other.role);
}
