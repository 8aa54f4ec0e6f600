import { pressInSearch } from '../../actions/search.ts';
import { pressInDialog } from '../../state/dialog.ts';
import { getLiveRun, getRun } from '../../state/run.ts';
import { getUi, setUi } from '../../state/ui.ts';
import { ESCAPE, encodeKey, type Key } from '../../terminal/keys.ts';
import { viewNamed } from '../../views/index.ts';
import { lookForStaleness } from '../follow.ts';
import { actionFor, perform } from './dispatch.ts';
import { handleMouse, mouseForPane } from './mouse.ts';

/**
 * Gives each key to whatever has the keyboard: a pane, a dialog, the search line, a view, or the key map.
 * `render` brings the components up to date, since a key may be meant for what the one before it has opened.
 */
export function pressKeys(keys: Key[], render: () => void): void {
  // Sent in one piece, since an escape and a letter apart are two keys, and together are Alt+letter.
  let typed = '';
  const flush = (): void => {
    if (typed !== '') getLiveRun().pane(getUi().focus).type(typed);
    typed = '';
  };
  for (const key of keys) {
    const { typing, keymap, topLine, focus } = getUi();
    if (key.name === 'focus' || key.name === 'blur') {
      if (key.name === 'focus') lookForStaleness();
    } else if (!typing) {
      press(key, render);
    } else if (keymap.actionsFor(key.name, ['typing']).length > 0) {
      flush();
      setUi({ typing: false });
    } else if (key.mouse && mouseForPane(key) === '') {
      flush();
      handleMouse(key.mouse);
    } else {
      // As in any terminal, typing goes back to the live screen.
      if (topLine !== null) setUi({ topLine: null });
      typed += key.mouse ? mouseForPane(key) : encodeKey(key, getLiveRun().pane(focus).inputModes);
    }
  }
  flush();
}

function press(key: Key, render: () => void): void {
  const { deaf, dialog, search, view, toast } = getUi();
  const isEditing = dialog ? dialog.kind === 'prompt' : Boolean(search?.field);
  if (deaf && !isEditing) return;
  if (!isEditing) render();
  if (key.mouse) {
    if (!dialog) handleMouse(key.mouse);
    return;
  }
  if (toast) setUi({ toast: null });
  // The letter itself comes first, since the user may have bound it.
  const name = key.latinName && !actionFor(key.name) ? key.latinName : key.name;
  const action = actionFor(name);
  if (key.withoutAlt && !action && !isEditing) {
    // With no text being edited, it is far more often two keys that arrived together.
    pressKeys([ESCAPE, key.withoutAlt], render);
    return;
  }
  const isForTerminal = key.text === '' && (action === 'suspend' || action === 'redraw');
  if (dialog && !isForTerminal) pressInDialog(dialog, key);
  else if (search?.field && !isForTerminal) pressInSearch(search, key);
  else if (!viewNamed(view)?.onKey?.(getRun(), name) && action) perform(action, name);
}
