import { errorMessage } from '../../src/base/errors.ts';
import type { Event } from '../../src/engine/journal/events.ts';
import {
  authorOf,
  currentIteration,
  isWorking,
  seatsIn,
  waitingGate,
} from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import { roleState, rolesInDialog } from '../../src/engine/state/status.ts';
import { nextMove } from '../../src/engine/tasks/schedule.ts';
import { showQuestion } from '../places/show-question.ts';
import { hasRunningTask, showTasks } from '../places/tasks.ts';
import { objectorIn } from '../places/turns.ts';
import { followDialog } from '../state/dialog.ts';
import { closeView, ignoreKeysBriefly } from '../state/navigation.ts';
import { paneSeats, showsAllTasks } from '../state/pane-seats.ts';
import {
  getArchive,
  getLiveRun,
  getPlayback,
  getRun,
  getVitals,
  getWholeRun,
  noteRunChange,
  readVitals,
} from '../state/run.ts';
import { refuse } from '../state/toast.ts';
import { getUi, onUiChange, setUi } from '../state/ui.ts';
import { viewNamed } from '../views/index.ts';
import { isSettingUp } from './chrome/set-up.tsx';

const TICK_MS = 1000;

/** Keeps the screen in step with the run, until the returned function is called. `retouch` draws the clocks again. */
export function follow(retouch: () => void): () => void {
  const offered = new Set<string>();
  let ticker: NodeJS.Timeout | undefined;
  let wasAtRest = false;

  const refresh = (events: Event[] = []): void => {
    noteRunChange();
    const run = getWholeRun();
    if (events.some(isNews)) setUi({ toast: null });
    followWork(getRun(), events);
    followDialog();
    const view = viewNamed(getUi().view);
    const wasAnswered = view?.id === 'inbox' && Boolean(view.isGone?.(run));
    if (view?.isGone?.(getRun())) closeView();
    // The next question takes the place of one that has been answered.
    if (wasAnswered) offered.clear();
    const { task } = getUi();
    if (task && viewNamed(task.from.view)?.isGone?.(run))
      setUi({ task: { ...task, from: { view: null, scroll: 0 } } });
    if (isAtRest(run) !== wasAtRest && !wasAnswered) followRest(run, events);
    wasAtRest = isAtRest(run);
    if (getPlayback()) return;
    if (!run.outcome && getUi().stale.length > 0) setUi({ stale: [] });
    followQuestions(run, offered, wasAnswered);
    wind();
  };
  // A run that only waits has no timer at all.
  const wind = (): void => {
    clearTimeout(ticker);
    if (hasRunningClock(getWholeRun())) ticker = setTimeout(tick, TICK_MS);
  };
  const tick = (): void => {
    // A view may show a running turn's output.
    if (getUi().view) noteRunChange();
    else readVitals();
    retouch();
    wind();
  };
  const unsubscribe = getLiveRun().subscribe(refresh);
  const unwatch = onUiChange(({ task }, before) => task?.id !== before.task?.id && followWork(getRun(), []));
  refresh();
  lookForStaleness();
  return () => {
    unsubscribe();
    unwatch();
    clearTimeout(ticker);
  };
}

/** Dragging a window's edge resizes it many times a second. */
let isLooking = false;

/** Asking git on a timer would keep an idle host busy, so this is called when the operator may have been elsewhere. */
export async function lookForStaleness(): Promise<void> {
  if (getPlayback() || !getWholeRun().outcome || isLooking) return;
  isLooking = true;
  try {
    const stale = await getArchive().changesSincePass(getWholeRun());
    if (getRun().outcome) setUi({ stale });
  } catch (error) {
    refuse(errorMessage(error));
  } finally {
    isLooking = false;
  }
}

/** Worth more than whatever the notice line says about the last key. */
function isNews({ type }: Event): boolean {
  return type === 'gate.reached' || type === 'question.asked' || type === 'run.finished';
}

function hasRunningClock(run: RunState): boolean {
  const isRateLimited = seatsIn(run, currentIteration(run)).some(
    ({ role }) => roleState(run, role, getVitals()) === 'rate-limited',
  );
  return isWorking(run) || isSettingUp(run) || isRateLimited;
}

function followWork(run: RunState, events: Event[]): void {
  const seats = paneSeats(run);
  if (!seats.some(({ role }) => role === getUi().focus) && !getUi().typing) {
    // Among all tasks, the focus stays with its task from one role to the next.
    const task = run.seats.find(({ role }) => role === getUi().focus)?.task;
    const next = showsAllTasks(run) ? seats.find((seat) => seat.task === task) : undefined;
    const { role } = next ?? seats[0] ?? authorOf(run);
    setUi({ focus: role, pinned: Boolean(next) && getUi().pinned, topLine: null, selection: null });
  }

  const { pinned, typing, search, topLine } = getUi();
  if (pinned || typing || search || topLine !== null) return;
  const role = roleToWatch(run, events);
  if (role) setUi({ focus: role });
}

/** Whoever is at work; at a gate that waits, the judge who objects. */
function roleToWatch(run: RunState, events: Event[]): string | undefined {
  if (events.some(({ type }) => type === 'gate.reached') && waitingGate(run))
    return objectorIn(run, run.iteration)?.role;
  const asking = rolesInDialog(getVitals()).find(({ role }) =>
    paneSeats(run).some((seat) => seat.role === role),
  );
  if (asking) return asking.role;
  if (showsAllTasks(run)) return undefined;
  const isAtWork = (role: string): boolean => run.lastTurns.get(role)?.state === 'running';
  return isAtWork(getUi().focus) ? undefined : paneSeats(run).find(({ role }) => isAtWork(role))?.role;
}

/** Whether a queue has come as far as it can by itself: it has ended, or every task that is left needs the operator. */
function isAtRest(run: RunState): boolean {
  if (!run.plan.tasks) return false;
  const { questions, outcome } = run;
  return (
    outcome !== null ||
    (questions.length > 0 && questions.every(({ task }) => task) && !hasRunningTask(run) && !nextMove(run))
  );
}

/** A queue at rest shows its list of tasks. A replay that starts over leaves that again. */
function followRest(run: RunState, events: Event[]): void {
  if (!isAtRest(run)) {
    if (getPlayback() && getUi().view === 'tasks') closeView();
  } else if (!isBusy() && !getUi().task) {
    showTasks();
    if (events.length > 0 && !getPlayback()) ignoreKeysBriefly();
  }
}

function isBusy(): boolean {
  const { view, dialog, typing, search, selection } = getUi();
  return Boolean(view || dialog || typing || search || selection);
}

/**
 * A new question opens the inbox, unless the operator is in the middle of something. That of a task stops no other,
 * so it comes up only for an operator who is going through the inbox.
 */
function followQuestions({ questions }: RunState, offered: Set<string>, wasAnswered: boolean): void {
  const fresh = questions.find(({ id, task }) => !offered.has(id) && (task === null || wasAnswered));
  for (const { id } of questions) offered.add(id);
  if (!fresh || isBusy()) return;
  showQuestion(fresh.id);
  ignoreKeysBriefly();
}
