import { join } from 'node:path';
import { folderOf } from '../ports.ts';
import { asJournalled } from '../protocol-error.ts';
import { checkOutput, playersOf, seatOf } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import { seatsOfTask, worktreeOfTask } from '../state/tasks.ts';
import type { Conversation, SideWorktree } from '../vocabulary.ts';
import type { World } from '../world.ts';
import type { Execution } from './execution.ts';
import { restoreFiles } from './operator-edits.ts';
import { removeOnRewind } from './output.ts';

/** The world as a step or a turn's hook sees it, in the checkout or in a fork's worktree. */
export function worldOf(
  execution: Execution,
  worktree: SideWorktree | null = null,
  signal: AbortSignal = execution.signal,
): World {
  const { state } = execution;
  const { workspace } = execution.ports;
  const { repository } = state.plan;
  const root = worktree?.root ?? repository.root;
  const files = () => folderOf(workspace, worktree);
  return {
    root,
    folder: join(root, repository.subfolder),
    checkout: repository.root,
    records: workspace.records,
    signal,
    snapshot: (label) => files().snapshot(label),
    currentTree: () => files().currentTree(),
    restore: (target) => restoreFiles(execution, target, worktree),
    changes: (from, to) => workspace.changes(from, to),
    diff: (from, to) => workspace.diff(from, to),
    readFile: (tree, path) => workspace.readFile(tree, path),
    position: () => workspace.position(),
    async writeRecords(records, how) {
      if (how?.untilRewind) removeOnRewind(execution, Object.keys(records));
      await workspace.writeRecords(records);
    },
    changedIn: (other) => workspace.worktrees.changed(other),
    workIn: (other) => workspace.worktrees.collect(other),
    checkOutput: () => [...checkOutput(state)],
    seat: (role) => structuredClone(seatOf(state, role)),
    lastPlayer(role) {
      const { agent, model } = state.lastTurns.get(role) ?? seatOf(state, role);
      return { agent, model };
    },
    players: () => playersOf(state),
    conversations: () => structuredClone(Object.fromEntries(conversationsIn(state, worktree))),
    keep: (name, value) =>
      execution.log.record({ type: 'memo.kept', name, value: asJournalled(value, `The value of "${name}"`) }),
    recall: <Value>(name: string) => structuredClone(state.memos.get(name)) as Value | undefined,
    warn(text) {
      if (!state.warnings.includes(text)) execution.log.record({ type: 'warning.raised', text });
    },
  };
}

/** A task knows only the seats that are its own, and by their roles. */
function conversationsIn(state: RunState, worktree: SideWorktree | null): Iterable<[string, Conversation]> {
  const task = [...state.tasks.values()].find((each) => worktreeOfTask(state, each)?.name === worktree?.name);
  if (!task || !worktree) return state.conversations;
  return seatsOfTask(state, task).flatMap(({ role, like = role }): [string, Conversation][] => {
    const conversation = state.conversations.get(role);
    return conversation ? [[like, conversation]] : [];
  });
}
