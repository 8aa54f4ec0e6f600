import type { Pass } from '../pass.ts';
import { listed } from '../quantities.ts';
import { CHOICES } from '../questions.ts';
import { ask } from './ask.ts';
import { step } from './step.ts';

/** A protocol that commits could take the user's uncommitted work along, so it asks first. */
export async function confirmDirtyCheckout(pass: Pass): Promise<void> {
  const { commits, protocol } = pass.state.plan;
  if (commits === null) return;
  const paths = await step(pass, 'baseline/uncommitted', () => pass.ports.workspace.uncommitted());
  if (paths.length === 0) return;
  await ask(pass, {
    key: 'baseline/dirty-checkout',
    kind: 'dirty-checkout',
    text: `${protocol} makes commits, and these may take your uncommitted work along: ${listed(paths)}.`,
    detail: [
      commits,
      'To keep the two apart, commit your work first, or start again with --worktree.',
      '',
      ...paths,
    ].join('\n'),
    role: null,
    choices: [{ id: 'go-on', label: 'Go on (a snapshot keeps the files as they are)' }, CHOICES.stop],
  });
}
