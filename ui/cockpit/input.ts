import { pressInDialog } from '../dialogs/dialog.ts';
import { bindingFor, LEAVE_PANE_KEY } from '../keymap.ts';
import { encodeKey, type Key } from '../terminal/keys.ts';
import type { Cockpit } from './cockpit.ts';
import { pressInView } from './views.ts';

/** Gives each key to whatever has the keyboard: a pane, a dialog, a view, or the key map. */
export function pressKeys(cockpit: Cockpit, keys: Key[]): void {
  // Sent in one piece, since an escape and a letter apart are two keys, and together are Alt+letter.
  let typed = '';
  const flush = (): void => {
    if (typed !== '') cockpit.run.pane(cockpit.ui.focus).type(typed);
    typed = '';
  };
  for (const key of keys) {
    if (!cockpit.ui.typing) {
      press(cockpit, key);
    } else if (key.name === LEAVE_PANE_KEY) {
      flush();
      cockpit.set({ typing: false });
    } else {
      typed += encodeKey(key, cockpit.run.pane(cockpit.ui.focus).inputModes);
    }
  }
  flush();
}

function press(cockpit: Cockpit, key: Key): void {
  const { deaf, dialog, view, toast } = cockpit.ui;
  if (deaf) return;
  if (toast) cockpit.set({ toast: null });
  if (dialog && key.name !== 'ctrl+z') {
    const { next, action } = pressInDialog(dialog, key);
    cockpit.set({ dialog: next });
    action?.();
    return;
  }
  if (view && pressInView(cockpit, view, key)) return;
  const binding = bindingFor(key.name);
  const reason = binding?.disabled?.(cockpit);
  if (reason) cockpit.refuse(reason);
  else binding?.press(cockpit, key.name);
}
