import type { Pass } from '../pass.ts';
import type { Replaced } from '../ports.ts';
import { listed } from '../quantities.ts';
import { pathsOf, runningTurns } from '../queries.ts';
import { recoveryCommand } from '../recovery.ts';
import type { Snapshot } from '../vocabulary.ts';

/** Before the run waits for a person: notes the files, so that whatever changes meanwhile is known to be theirs. */
export async function noteFiles(pass: Pass): Promise<void> {
  if (pass.state.restingTree !== null || !isAtRest(pass)) return;
  const tree = await pass.effect(() => pass.ports.workspace.currentTree());
  if (pass.state.restingTree === null && isAtRest(pass)) pass.record({ type: 'files.noted', tree });
}

/** Before the run touches the files again: keeps what the operator has changed since it left them. */
export async function noticeEdits(pass: Pass, { evenWithoutWait = false } = {}): Promise<void> {
  const { state, ports } = pass;
  const before = state.restingTree;
  if (before === null || !(state.hasWaited || evenWithoutWait)) return;
  const isUnchanged = (await ports.workspace.currentTree()) === before;
  const after = isUnchanged ? null : await ports.workspace.snapshot('operator');
  const changes = after ? await ports.workspace.changes(before, after.tree) : [];
  // Work that goes on side by side may have come first.
  if (state.restingTree !== before) return;
  if (after) pass.record({ type: 'files.edited', before, after, paths: pathsOf(changes) });
  else if (state.questions.length === 0) pass.record({ type: 'files.noted', tree: before });
}

/** Puts all files back as in a snapshot, and tells the operator how to get back what that replaced. */
export async function restoreFiles(pass: Pass, target: Snapshot): Promise<Replaced> {
  const replaced = await pass.ports.workspace.restore(target);
  const { paths } = replaced;
  const text = `Putting the files back replaced ${listed(paths)}. To undo that: ${recoveryCommand(replaced, paths)}`;
  pass.log.record({ type: 'files.noted', tree: target.tree });
  if (paths.length > 0) pass.log.record({ type: 'warning.raised', text });
  return replaced;
}

function isAtRest({ state }: Pass): boolean {
  return state.base !== null && !state.checking && runningTurns(state).every(({ inCopy }) => inCopy);
}
