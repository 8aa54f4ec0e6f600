import type { Scope } from '../bindings.ts';
import { pressInDialog } from '../dialogs/dialog.ts';
import { ESCAPE, encodeKey, type Key } from '../terminal/keys.ts';
import { actions, whyNot } from './actions.ts';
import type { Cockpit } from './cockpit.ts';
import { lookForStaleness } from './follow.ts';
import { handleMouse, mouseForPane } from './mouse.ts';
import { pressInSearch } from './reading/search.ts';
import { pressInInbox } from './views.ts';

/** Gives each key to whatever has the keyboard: a pane, a dialog, the search line, the inbox, or the key map. */
export function pressKeys(cockpit: Cockpit, keys: Key[]): void {
  // Sent in one piece, since an escape and a letter apart are two keys, and together are Alt+letter.
  let typed = '';
  const flush = (): void => {
    if (typed !== '') cockpit.run.pane(cockpit.ui.focus).type(typed);
    typed = '';
  };
  for (const key of keys) {
    if (key.name === 'focus' || key.name === 'blur') {
      if (key.name === 'focus') lookForStaleness(cockpit);
    } else if (!cockpit.ui.typing) {
      press(cockpit, key);
    } else if (cockpit.keymap.actionFor(key.name, ['typing'])) {
      flush();
      cockpit.set({ typing: false });
    } else if (key.mouse && mouseForPane(cockpit, key) === '') {
      flush();
      handleMouse(cockpit, key.mouse);
    } else {
      // As in any terminal, typing goes back to the live screen.
      if (cockpit.ui.topLine !== null) cockpit.set({ topLine: null });
      typed += key.mouse
        ? mouseForPane(cockpit, key)
        : encodeKey(key, cockpit.run.pane(cockpit.ui.focus).inputModes);
    }
  }
  flush();
}

/** The narrowest first. */
export function scopesOf({ ui: { search, selection, view }, playback }: Cockpit): Scope[] {
  const isOpen: Partial<Record<Scope, unknown>> = {
    search,
    selection: selection && !view,
    inspection: view?.kind === 'verdicts' || view?.kind === 'diff',
    replay: playback,
    all: true,
  };
  return (Object.keys(isOpen) as Scope[]).filter((scope) => isOpen[scope]);
}

function press(cockpit: Cockpit, key: Key): void {
  const { deaf, dialog, search, view, toast } = cockpit.ui;
  if (deaf) return;
  if (key.mouse) {
    if (!dialog) handleMouse(cockpit, key.mouse);
    return;
  }
  if (toast) cockpit.set({ toast: null });
  const action = cockpit.keymap.actionFor(key.name, scopesOf(cockpit));
  if (key.withoutAlt && !action && dialog?.kind !== 'prompt' && !search?.field) {
    // With no text being edited, it is far more often two keys that arrived together.
    pressKeys(cockpit, [ESCAPE, key.withoutAlt]);
    return;
  }
  const isForTerminal = key.text === '' && (action === 'suspend' || action === 'redraw');
  if (dialog && !isForTerminal) {
    const step = pressInDialog(dialog, key);
    cockpit.set({ dialog: step.next });
    step.action?.();
  } else if (search?.field && !isForTerminal) {
    pressInSearch(cockpit, search, key);
  } else if (view?.kind === 'inbox' && pressInInbox(cockpit, view, key)) {
    return;
  } else if (action) {
    const reason = whyNot(cockpit, action);
    if (reason) cockpit.refuse(reason);
    else actions[action].press(cockpit, key.name);
  }
}
