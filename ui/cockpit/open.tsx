import { authorOf, runningTurns } from '../../src/engine/queries.ts';
import type { LiveRun, Screen, Terminal } from '../../src/host/screen.ts';
import { openSurface } from '../paint/surface.tsx';
import { CockpitScreen } from '../screens/cockpit.tsx';
import { createUiStore } from '../store.ts';
import { Cockpit } from './cockpit.ts';
import { follow } from './follow.ts';
import { pressKeys } from './input.ts';

/** The screen that the host shows to every terminal that attaches. */
export function openCockpit(terminal: Terminal, run: LiveRun): Screen {
  const { role } = runningTurns(run.state)[0] ?? authorOf(run.state);
  const cockpit = new Cockpit(run, terminal, createUiStore(terminal.size, run.vitals(), role));
  return openSurface(terminal, {
    element: <CockpitScreen cockpit={cockpit} />,
    onKeys: (keys) => pressKeys(cockpit, keys),
    onResize: (size) => cockpit.set({ size }),
    onClose: follow(cockpit),
  });
}
