import { errorMessage } from '../../src/base/errors.ts';
import type { Event } from '../../src/engine/journal/events.ts';
import { authorOf, isWorking, waitingGate } from '../../src/engine/state/queries.ts';
import { roleState, rolesInDialog } from '../../src/engine/state/status.ts';
import { onOccasions } from '../../src/host/notifications/occasions.ts';
import type { Cockpit } from './cockpit.ts';
import { objectorIn } from './inspection.ts';
import { openInbox } from './views.ts';

const TICK_MS = 1000;
const DEAF_MS = 600;
const BELL = '\x07';

/** Keeps the screen in step with the run, until the returned function is called. */
export function follow(cockpit: Cockpit): () => void {
  const { run } = cockpit;
  const offered = new Set<string>();
  let ticker: NodeJS.Timeout | undefined;

  const refresh = (events: Event[] = []): void => {
    cockpit.vitals = run.vitals();
    cockpit.set(events.some(isNews) ? { toast: null } : {});
    followWork(cockpit, events);
    if (cockpit.playback) {
      if (isAhead(cockpit)) cockpit.set({ view: null, search: null });
      return;
    }
    if (!run.state.outcome && cockpit.ui.stale.length > 0) cockpit.set({ stale: [] });
    followQuestions(cockpit, offered);
    // A run that only waits has no timer at all.
    clearTimeout(ticker);
    if (hasRunningClock(cockpit)) ticker = setTimeout(tick, TICK_MS);
  };
  const tick = (): void => {
    // A view may show a running turn's output.
    if (cockpit.ui.view) {
      refresh();
      return;
    }
    cockpit.vitals = run.vitals();
    cockpit.retouch();
    ticker = hasRunningClock(cockpit) ? setTimeout(tick, TICK_MS) : undefined;
  };
  const unsubscribe = run.subscribe(refresh);
  const rings = cockpit.preferences.bell && !cockpit.playback;
  const silence = rings ? onOccasions(run, () => cockpit.terminal.write(BELL)) : null;
  refresh();
  lookForStaleness(cockpit);
  return () => {
    silence?.();
    unsubscribe();
    clearTimeout(ticker);
  };
}

/** Asking git on a timer would keep an idle host busy, so this is called when the operator may have been elsewhere. */
export async function lookForStaleness(cockpit: Cockpit): Promise<void> {
  if (cockpit.playback || !cockpit.state.outcome || looking.has(cockpit)) return;
  looking.add(cockpit);
  try {
    const stale = await cockpit.archive.changesSincePass(cockpit.state);
    if (cockpit.state.outcome) cockpit.set({ stale });
  } catch (error) {
    cockpit.refuse(errorMessage(error));
  } finally {
    looking.delete(cockpit);
  }
}

/** Dragging a window's edge resizes it many times a second. */
const looking = new WeakSet<Cockpit>();

/** Worth more than whatever the notice line says about the last key. */
function isNews({ type }: Event): boolean {
  return type === 'gate.reached' || type === 'question.asked' || type === 'run.finished';
}

/** Whether the view shows what a replay has gone back to before. */
function isAhead({ state, ui: { view } }: Cockpit): boolean {
  if (view?.kind === 'verdicts') {
    return [view, view.beside ?? view].some(
      ({ iteration, turn }) => iteration > state.iterations.length || (turn ?? 0) > state.turns.length,
    );
  }
  if (view?.kind !== 'diff') return false;
  return view.submission === null
    ? !state.iterations[view.iteration - 1]?.candidate
    : !state.submissions.has(view.submission);
}

function hasRunningClock({ state, seats, vitals }: Cockpit): boolean {
  return isWorking(state) || seats.some(({ role }) => roleState(state, role, vitals) === 'rate-limited');
}

function followWork(cockpit: Cockpit, events: Event[]): void {
  const { state, ui, seats } = cockpit;
  const hasSeat = seats.some(({ role }) => role === ui.focus);
  if (!hasSeat && !ui.typing) {
    const { role } = seats[0] ?? authorOf(state);
    cockpit.set({ focus: role, pinned: false, topLine: null, selection: null });
  }

  if (cockpit.ui.pinned || ui.typing || ui.search || cockpit.ui.topLine !== null) return;
  const role = roleToWatch(cockpit, events);
  if (role) cockpit.set({ focus: role });
}

/** Whoever is at work; at a gate that waits, the judge who objects. */
function roleToWatch({ state, seats, ui, vitals }: Cockpit, events: Event[]): string | undefined {
  const roles = seats.map(({ role }) => role);
  const isAtWork = (role: string): boolean => state.lastTurns.get(role)?.state === 'running';
  if (events.some(({ type }) => type === 'gate.reached') && waitingGate(state)) {
    return objectorIn(state, state.iteration)?.role;
  }
  const [asking] = rolesInDialog(vitals);
  if (asking) return asking.role;
  return isAtWork(ui.focus) ? undefined : roles.find(isAtWork);
}

/** A new question opens the inbox, unless the operator is in the middle of something. */
function followQuestions(cockpit: Cockpit, offered: Set<string>): void {
  const { questions } = cockpit.state;
  const { view } = cockpit.ui;
  if (view?.kind === 'inbox' && !questions.some(({ id }) => id === view.question)) {
    cockpit.set({ view: null });
    offered.clear();
  }
  const fresh = questions.find(({ id }) => !offered.has(id));
  for (const { id } of questions) offered.add(id);
  const { dialog, typing, search, selection } = cockpit.ui;
  if (!fresh || cockpit.ui.view || dialog || typing || search || selection) return;
  openInbox(cockpit, fresh.id);
  cockpit.set({ deaf: true });
  setTimeout(() => cockpit.set({ deaf: false }), DEAF_MS).unref();
}
