import { workFolder } from '../plan.ts';
import type { WorkspacePort } from '../ports.ts';
import { checkOutput, seatOf } from '../state/queries.ts';
import type { Player, Seat, SideWorktree } from '../vocabulary.ts';
import type { Commits } from './commits.ts';
import type { Execution } from './execution.ts';
import { restoreFiles } from './operator-edits.ts';

type Files =
  | 'snapshot'
  | 'currentTree'
  | 'changes'
  | 'diff'
  | 'readFile'
  | 'restore'
  | 'writeRecords'
  | 'position'
  | 'records';

/** All that may differ from one resume to the next. Only a step, or a hook of a turn, is handed it. */
export interface World extends Pick<WorkspacePort, Files> {
  /** The checkout's root, and the folder in it where the roles work. */
  root: string;
  folder: string;
  /** Aborts when what the step does is no longer wanted. */
  signal: AbortSignal;
  /** As it is now, after any reassignment or fallback. */
  seat(role: string): Seat;
  /** Who took the role's latest turn, whoever has the seat by now. Before its first, who is seated. */
  lastPlayer(role: string): Player;
  /** The paths that a builder has changed in its worktree. */
  changedIn(worktree: SideWorktree): Promise<string[]>;
  /** The paths that the checks are known to write. */
  checkOutput(): string[];
  /** Journals a value at once. Unlike a step's result, it outlasts every supersession. */
  keep(name: string, value: unknown): void;
  recall<Value>(name: string): Value | undefined;
  warn(text: string): void;
}

/** Only a step may commit, since a commit may have to wait for the operator. */
export type StepWorld = World & Commits;

export function worldOf(execution: Execution, signal: AbortSignal = execution.signal): World {
  const { state } = execution;
  const { workspace } = execution.ports;
  return {
    root: state.plan.repository.root,
    folder: workFolder(state.plan),
    signal,
    snapshot: (label) => workspace.snapshot(label),
    currentTree: () => workspace.currentTree(),
    changes: (from, to) => workspace.changes(from, to),
    diff: (from, to) => workspace.diff(from, to),
    readFile: (tree, path) => workspace.readFile(tree, path),
    restore: (target) => restoreFiles(execution, target),
    changedIn: (worktree) => workspace.worktrees.changed(worktree),
    writeRecords: (files) => workspace.writeRecords(files),
    position: () => workspace.position(),
    seat: (role) => seatOf(state, role),
    lastPlayer(role) {
      const { agent, model } = state.lastTurns.get(role) ?? seatOf(state, role);
      return { agent, model };
    },
    records: workspace.records,
    checkOutput: () => checkOutput(state),
    keep: (name, value) => execution.log.record({ type: 'memo.kept', name, value }),
    recall: <Value>(name: string) => state.memos.get(name) as Value | undefined,
    warn(text) {
      if (!state.warnings.includes(text)) execution.log.record({ type: 'warning.raised', text });
    },
  };
}
