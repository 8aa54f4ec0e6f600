import { getUi, type OpenTask, setUi } from './ui.ts';

const DEAF_MS = 600;

/**
 * Shows a view from its top. With `comesBack`, Escape leads from it to the view that is open now. A view that
 * is open already keeps its way back.
 */
export function showView(id: string, { comesBack = getUi().view === id } = {}): void {
  const { view, scroll, origin } = getUi();
  const from = view === id ? origin : view && { view, scroll, origin };
  setUi({
    view: id,
    scroll: 0,
    origin: (comesBack && from) || null,
    search: null,
    selection: null,
    typing: false,
  });
}

export function closeView(): void {
  setUi({ view: null, origin: null, search: null });
}

/** Goes back to the view from which this one was opened, or else to the panes. */
export function leaveView(): void {
  const { origin, task } = getUi();
  closeView();
  if (origin) setUi(origin);
  else if (task?.isForView) leaveTask();
}

/** Has the screen show one task of a queue, as it would a run. */
export function openTask(id: string, { isForView = false } = {}): void {
  const { view, scroll } = getUi();
  changeTask({ id, from: { view, scroll }, isForView });
}

/** Goes back to where the open task was opened from. */
export function leaveTask(): void {
  const from = getUi().task?.from;
  changeTask(null);
  if (from) setUi(from);
}

function changeTask(task: OpenTask | null): void {
  setUi({
    task,
    view: null,
    origin: null,
    search: null,
    pinned: false,
    typing: false,
    topLine: null,
    selection: null,
  });
}

let deafness: NodeJS.Timeout | undefined;

/** For what comes up or changes by itself: keys that are on their way were meant for what was there before. */
export function ignoreKeysBriefly(): void {
  setUi({ deaf: true });
  clearTimeout(deafness);
  deafness = setTimeout(() => setUi({ deaf: false }), DEAF_MS).unref();
}
