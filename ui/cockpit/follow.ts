import { errorMessage } from '../../src/base/errors.ts';
import type { Event } from '../../src/engine/journal/events.ts';
import { authorOf, isWorking, waitingGate } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import { roleState, rolesInDialog } from '../../src/engine/state/status.ts';
import { showQuestion } from '../places/show-question.ts';
import { objectorIn } from '../places/turns.ts';
import { followDialog } from '../state/dialog.ts';
import { closeView, ignoreKeysBriefly } from '../state/navigation.ts';
import {
  getArchive,
  getLiveRun,
  getPlayback,
  getRun,
  getVitals,
  noteRunChange,
  paneSeats,
  readVitals,
} from '../state/run.ts';
import { refuse } from '../state/toast.ts';
import { getUi, setUi } from '../state/ui.ts';
import { viewNamed } from '../views/index.ts';
import { isSettingUp } from './chrome/set-up.tsx';

const TICK_MS = 1000;

/** Keeps the screen in step with the run, until the returned function is called. `retouch` draws the clocks again. */
export function follow(retouch: () => void): () => void {
  const offered = new Set<string>();
  let ticker: NodeJS.Timeout | undefined;

  const refresh = (events: Event[] = []): void => {
    const run = getRun();
    noteRunChange();
    if (events.some(isNews)) setUi({ toast: null });
    followWork(run, events);
    followDialog();
    const view = viewNamed(getUi().view);
    if (view?.isGone?.(run)) {
      closeView();
      // The next question takes the place of one that has been answered.
      if (view.id === 'inbox') offered.clear();
    }
    if (getPlayback()) return;
    if (!run.outcome && getUi().stale.length > 0) setUi({ stale: [] });
    followQuestions(run, offered);
    wind();
  };
  // A run that only waits has no timer at all.
  const wind = (): void => {
    clearTimeout(ticker);
    if (hasRunningClock(getRun())) ticker = setTimeout(tick, TICK_MS);
  };
  const tick = (): void => {
    // A view may show a running turn's output.
    if (getUi().view) noteRunChange();
    else readVitals();
    retouch();
    wind();
  };
  const unsubscribe = getLiveRun().subscribe(refresh);
  refresh();
  lookForStaleness();
  return () => {
    unsubscribe();
    clearTimeout(ticker);
  };
}

/** Dragging a window's edge resizes it many times a second. */
let isLooking = false;

/** Asking git on a timer would keep an idle host busy, so this is called when the operator may have been elsewhere. */
export async function lookForStaleness(): Promise<void> {
  if (getPlayback() || !getRun().outcome || isLooking) return;
  isLooking = true;
  try {
    const stale = await getArchive().changesSincePass(getRun());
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
  const isRateLimited = paneSeats(run).some(
    ({ role }) => roleState(run, role, getVitals()) === 'rate-limited',
  );
  return isWorking(run) || isSettingUp(run) || isRateLimited;
}

function followWork(run: RunState, events: Event[]): void {
  const seats = paneSeats(run);
  if (!seats.some(({ role }) => role === getUi().focus) && !getUi().typing) {
    const { role } = seats[0] ?? authorOf(run);
    setUi({ focus: role, pinned: false, topLine: null, selection: null });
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
  const [asking] = rolesInDialog(getVitals());
  if (asking) return asking.role;
  const isAtWork = (role: string): boolean => run.lastTurns.get(role)?.state === 'running';
  return isAtWork(getUi().focus) ? undefined : paneSeats(run).find(({ role }) => isAtWork(role))?.role;
}

/** A new question opens the inbox, unless the operator is in the middle of something. */
function followQuestions({ questions }: RunState, offered: Set<string>): void {
  const fresh = questions.find(({ id }) => !offered.has(id));
  for (const { id } of questions) offered.add(id);
  const { view, dialog, typing, search, selection } = getUi();
  if (!fresh || view || dialog || typing || search || selection) return;
  showQuestion(fresh.id);
  ignoreKeysBriefly();
}
