import { createContext, use } from 'react';
import { createStore, useStore } from 'zustand';
import type { RunState } from '../../src/engine/state/state.ts';
import type { Vitals } from '../../src/engine/state/status.ts';
import type { Archive } from '../../src/host/replay/archive.ts';
import type { Playback } from '../../src/host/replay/playback.ts';
import type { LiveRun } from '../../src/host/screen.ts';
import { taskAsRun } from './task-as-run.ts';
import { getUi, useUi } from './ui.ts';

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
/** By the id of the task, until the run changes. */
const tasksAsRuns = new Map<string, RunState>();

/** Has the components inside it read that task of a queue, or with null the whole run, whichever task is open. */
export const ShownTask = createContext<string | null | undefined>(undefined);

/**
 * Reads the run, or a part of it. A number, a string or a boolean renders again when it changes. An object may have
 * been changed in place, and so renders again after every event and change of heartbeat. While a task of a queue
 * is open, that task is the run.
 */
export function useRun(): RunState;
export function useRun<Part>(select: (run: RunState) => Part): Part;
export function useRun(select = (run: RunState): unknown => run): unknown {
  const open = useUi(({ task }) => task?.id ?? null);
  const given = use(ShownTask);
  const task = given === undefined ? open : given;
  useStore(revision, (count) => {
    const part = select(runOf(task));
    return typeof part === 'object' && part !== null ? `revision ${count}` : part;
  });
  return select(runOf(task));
}

export function getRun(): RunState {
  return runOf(getUi().task?.id ?? null);
}

/** The run with all its tasks, also while one is open. */
export function getWholeRun(): RunState {
  return source.live.state;
}

/** A task as a run of its own, or with null the whole run. */
export function runOf(id: string | null): RunState {
  const whole = getWholeRun();
  const task = id === null ? undefined : whole.tasks.get(id);
  if (!task) return whole;
  const run = tasksAsRuns.get(task.id) ?? taskAsRun(whole, task);
  tasksAsRuns.set(task.id, run);
  return run;
}

/** The heartbeats, as of the last event or tick. A tick renders nothing, so read their clocks inside `<Live>`. */
export function getVitals(): Vitals {
  return vitals;
}

/** It is a clock too, and in a replay it is the recorded run's. */
export function msSinceLastEvent(): number {
  return (source.live.now?.() ?? Date.now()) - getWholeRun().updatedAt;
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

export function setRunSource(next: Source): void {
  source = next;
  tasksAsRuns.clear();
  readVitals();
}

export function readVitals(): void {
  vitals = source.live.vitals();
}

export function noteRunChange(): void {
  tasksAsRuns.clear();
  readVitals();
  revision.setState((count) => count + 1);
}
