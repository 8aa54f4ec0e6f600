import type { Pass } from '../pass.ts';
import { listed } from '../quantities.ts';
import { CHOICES } from '../questions.ts';
import { ask } from './ask.ts';
import { step } from './step.ts';

/** Enbanc commits none of the user's work, but an agent that commits could take it along, so this asks first. */
export async function confirmDirtyCheckout(pass: Pass): Promise<void> {
  const { commits, protocol, worktree } = pass.state.plan;
  if (commits === null || worktree) return;
  const paths = await step(pass, 'baseline/uncommitted', () => pass.ports.workspace.uncommitted());
  if (paths.length === 0) return;
  await ask(pass, {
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
