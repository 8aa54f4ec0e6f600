import { createStore, useStore } from 'zustand';
import { currentIteration, seatsIn } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import type { Vitals } from '../../src/engine/state/status.ts';
import type { Seat } from '../../src/engine/vocabulary.ts';
import type { Archive } from '../../src/host/replay/archive.ts';
import type { Playback } from '../../src/host/replay/playback.ts';
import type { LiveRun } from '../../src/host/screen.ts';

interface Source {
  live: LiveRun;
  archive: Archive;
  /** Set when the run is a replay. */
  playback: Playback | null;
}

let source: Source;
let vitals: Vitals;
/** The fold changes the run in place, so this count is what tells React of a change. */
const revision = createStore(() => 0);

/**
 * Reads the run, or a part of it. A number, a string or a boolean renders again when it changes. An object may have
 * been changed in place, and so renders again after every event and change of heartbeat.
 */
export function useRun(): RunState;
export function useRun<Part>(select: (run: RunState) => Part): Part;
export function useRun(select = (run: RunState): unknown => run): unknown {
  useStore(revision, (count) => {
    const part = select(getRun());
    return typeof part === 'object' && part !== null ? `revision ${count}` : part;
  });
  return select(getRun());
}

export function getRun(): RunState {
  return source.live.state;
}

/** The heartbeats, as of the last event or tick. A tick renders nothing, so read their clocks inside `<Live>`. */
export function getVitals(): Vitals {
  return vitals;
}

/** It is a clock too, and in a replay it is the recorded run's. */
export function msSinceLastEvent(): number {
  return (source.live.now?.() ?? Date.now()) - getRun().updatedAt;
}

/** For the panes and the commands. */
export function getLiveRun(): LiveRun {
  return source.live;
}

export function getArchive(): Archive {
  return source.archive;
}

export function getPlayback(): Playback | null {
  return source.playback;
}

/** The seats that have a pane now, in the order of the number keys. */
export function paneSeats(run: RunState): Seat[] {
  return seatsIn(run, currentIteration(run));
}

export function setRunSource(next: Source): void {
  source = next;
  readVitals();
}

export function readVitals(): void {
  vitals = source.live.vitals();
}

export function noteRunChange(): void {
  readVitals();
  revision.setState((count) => count + 1);
}
