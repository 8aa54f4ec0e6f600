import { configPlaceOf } from '../../src/config/preferences.ts';
import { authorOf, runningTurns } from '../../src/engine/state/queries.ts';
import { Archive } from '../../src/host/replay/archive.ts';
import type { Playback } from '../../src/host/replay/playback.ts';
import type { LiveRun, Screen, Size, Terminal } from '../../src/host/screen.ts';
import type { RunRecords } from '../../src/runs/records.ts';
import { openSurface } from '../paint/surface.tsx';
import { dressFor, usablePreferences } from '../preferences.ts';
import { CockpitScreen } from '../screens/cockpit.tsx';
import { createUiStore } from '../store.ts';
import { Cockpit } from './cockpit.ts';
import { follow, lookForStaleness } from './follow.ts';
import { pressKeys } from './input.ts';

/** The screen that the host shows to every terminal that attaches. With a `playback`, that is the run. */
export function openCockpit(
  terminal: Terminal,
  run: LiveRun,
  records: RunRecords,
  playback: Playback | null = null,
): Screen {
  const { preferences, problem } = usablePreferences(configPlaceOf(run.state.plan));
  dressFor(terminal, preferences);
  // A replay has its timeline below the cockpit.
  const roomIn = ({ cols, rows }: Size): Size => ({ cols, rows: playback ? rows - 1 : rows });
  const { role } = runningTurns(run.state)[0] ?? authorOf(run.state);
  const cockpit = new Cockpit({
    run,
    terminal,
    playback,
    preferences,
    archive: new Archive(records, run.state),
    store: createUiStore(roomIn(terminal.size), role),
    redraw: () => screen.redraw(),
    retouch: () => screen.retouch(),
  });
  const screen = openSurface(terminal, {
    element: <CockpitScreen cockpit={cockpit} />,
    hasMouse: preferences.mouse,
    onKeys: (keys) => pressKeys(cockpit, keys),
    onResize(size) {
      cockpit.set({ size: roomIn(size) });
      // It also comes after a suspension or the editor, which is when files change.
      lookForStaleness(cockpit);
    },
    onClose: follow(cockpit),
  });
  if (problem) cockpit.refuse(problem);
  return screen;
}
