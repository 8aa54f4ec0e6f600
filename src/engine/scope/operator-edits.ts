import { listed } from '../../base/quantities.ts';
import { folderOf } from '../ports.ts';
import { recoveryCommand } from '../recovery.ts';
import { pathsOf, runningTurns } from '../state/queries.ts';
import type { SideWorktree, Snapshot } from '../vocabulary.ts';
import type { Execution } from './execution.ts';

/** Before the run waits for a person: notes the files, so that whatever changes meanwhile is known to be theirs. */
export async function noteFiles(execution: Execution): Promise<void> {
  if (execution.state.restingTree !== null || !isAtRest(execution)) return;
  const tree = await execution.effect(() => execution.ports.workspace.currentTree());
  if (execution.state.restingTree === null && isAtRest(execution))
    execution.record({ type: 'files.noted', tree });
}

/** After the run itself may have changed files that it had noted. */
export async function noteFilesAfresh(execution: Execution): Promise<void> {
  const noted = execution.state.restingTree;
  const tree = noted && (await execution.ports.workspace.currentTree());
  if (tree && tree !== noted) execution.record({ type: 'files.noted', tree });
}

/** Before the run touches the files again: keeps what the operator has changed since it left them. */
export async function noticeEdits(execution: Execution, { evenWithoutWait = false } = {}): Promise<void> {
  const { state, ports } = execution;
  const before = state.restingTree;
  if (before === null || !(state.hasWaited || evenWithoutWait)) return;
  const isUnchanged = (await ports.workspace.currentTree()) === before;
  const after = isUnchanged ? null : await ports.workspace.snapshot('operator');
  const changes = after ? await ports.workspace.changes(before, after.tree) : [];
  // Work that goes on side by side may have come first.
  if (state.restingTree !== before) return;
  if (after) execution.record({ type: 'files.edited', before, after, paths: pathsOf(changes) });
  else if (state.questions.length === 0) execution.record({ type: 'files.noted', tree: before });
}

/** Puts all files back as in a snapshot, or those in `only`, and tells the operator how to get back what that replaced. */
export async function restoreFiles(
  execution: Execution,
  target: Snapshot,
  worktree: SideWorktree | null = null,
  only?: string[],
): Promise<void> {
  const { workspace } = execution.ports;
  const replaced = await folderOf(workspace, worktree).restore(target, only);
  const { paths } = replaced;
  const text = `Putting the files back replaced ${listed(paths)}. To undo that: ${recoveryCommand(replaced, paths)}`;
  if (!worktree)
    execution.log.record({ type: 'files.noted', tree: only ? await workspace.currentTree() : target.tree });
  if (paths.length > 0) execution.log.record({ type: 'warning.raised', text });
}

function isAtRest({ state }: Execution): boolean {
  // Nobody but Enbanc works in the checkout of a run of many tasks.
  return (
    !state.plan.tasks &&
    state.base !== null &&
    !state.checking &&
    runningTurns(state).every(({ inCopy }) => inCopy)
  );
}
