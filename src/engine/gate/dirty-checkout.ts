import { listed } from '../../base/quantities.ts';
import { CHOICES } from '../questions.ts';
import { ask } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { step } from '../scope/step.ts';

/** Enbanc commits none of the user's work, but an agent that commits could take it along, so this asks first. */
export async function confirmDirtyCheckout(execution: Execution): Promise<void> {
  const { commits, protocol, worktree, savedConfig } = execution.state.plan;
  if (commits === null || worktree) return;
  const found = await step(execution, 'baseline/uncommitted', () => execution.ports.workspace.uncommitted());
  const paths = found.filter((path) => path !== savedConfig);
  if (paths.length === 0) return;
  await ask(execution, {
    key: 'baseline/dirty-checkout',
    kind: 'dirty-checkout',
    text: `${protocol} makes commits, and you have uncommitted work: ${listed(paths)}.`,
    detail: [
      commits,
      'Enbanc leaves your work out of its commits, but an agent’s own `git commit` could take it along.',
      'To keep the two apart, commit your work first, or start again with --worktree.',
      '',
      ...paths,
    ].join('\n'),
    role: null,
    choices: [{ id: 'go-on', label: 'Go on (a snapshot keeps the files as they are)' }, CHOICES.stop],
  });
}
