import { errorMessage } from '../../src/base/errors.ts';
import { configPlaceOf } from '../../src/config/preferences.ts';
import { authorOf, runningTurns } from '../../src/engine/state/queries.ts';
import { onOccasions } from '../../src/host/notifications/occasions.ts';
import { Archive } from '../../src/host/replay/archive.ts';
import type { Playback } from '../../src/host/replay/playback.ts';
import type { LiveRun, Screen, Size, Terminal } from '../../src/host/screen.ts';
import type { RunRecords } from '../../src/runs/records.ts';
import { type KeyTable, loadKeymap } from '../load-keymap.ts';
import { openSurface } from '../paint/surface.tsx';
import { dressFor, usablePreferences } from '../preferences.ts';
import { setRunSource } from '../state/run.ts';
import { setTerminal } from '../state/terminal.ts';
import { refuse } from '../state/toast.ts';
import { resetUi, setUi } from '../state/ui.ts';
import { Cockpit } from './cockpit.tsx';
import { follow, lookForStaleness } from './follow.ts';
import { pressKeys } from './input/keyboard.ts';

const BELL = '\x07';

/** The screen that the host shows to every terminal that attaches. With a `playback`, that is the run. */
export function openCockpit(
  terminal: Terminal,
  live: LiveRun,
  records: RunRecords,
  playback: Playback | null = null,
): Screen {
  const { preferences, problem } = usablePreferences(configPlaceOf(live.state.plan));
  // A replay has its timeline below the cockpit.
  const roomIn = ({ cols, rows }: Size): Size => ({ cols, rows: playback ? rows - 1 : rows });
  const { role } = runningTurns(live.state)[0] ?? authorOf(live.state);
  dressFor(terminal, preferences);
  setRunSource({ live, playback, archive: new Archive(records, live.state) });
  setTerminal({ ...terminal, theme: preferences.theme, redraw: () => surface.redraw() });
  resetUi({ size: roomIn(terminal.size), focus: role, keymap: loadKeymap() });
  const stopFollowing = follow(() => surface.retouch());
  const silence = preferences.bell && !playback ? onOccasions(live, () => terminal.write(BELL)) : null;
  applyKeys(preferences.keyTables);
  if (problem) refuse(problem);

  const surface = openSurface(terminal, {
    element: <Cockpit />,
    hasMouse: preferences.mouse,
    onKeys: (keys) => pressKeys(keys, surface.flush),
    onResize(size) {
      setUi({ size: roomIn(size) });
      // It also comes after a suspension or the editor, which is when files change.
      lookForStaleness();
    },
    onClose() {
      stopFollowing();
      silence?.();
    },
  });
  return surface;
}

/** Keys that have been broken since the run began must not lock the operator out of it. */
function applyKeys(tables: KeyTable[]): void {
  try {
    setUi({ keymap: loadKeymap(tables) });
  } catch (error) {
    refuse(errorMessage(error));
  }
}
