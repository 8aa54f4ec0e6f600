import type { Pass } from '../pass.ts';
import { listed } from '../quantities.ts';
import { CHOICES } from '../questions.ts';
import { ask } from './ask.ts';
import { step } from './step.ts';

/** Runs a turn in the checkout, and asks the operator about any change outside the paths that it may write. */
export async function confined<Result>(
  pass: Pass,
  { key, role }: { key: string; role: string },
  mayWrite: string[],
  turn: () => Promise<Result>,
): Promise<Result> {
  const { workspace } = pass.ports;
  const before = await step(pass, `${key}/before`, () => workspace.snapshot(`before-${role}`));
  const result = await turn();
  const strays = await step(pass, `${key}/strays`, async () => {
    const changes = await workspace.changes(before.tree, await workspace.currentTree());
    const paths = changes.flatMap(({ path, renamedFrom }) => (renamedFrom ? [renamedFrom, path] : path));
    return paths.filter((path) => !mayWrite.some((allowed) => `${path}/`.startsWith(`${allowed}/`)));
  });
  if (strays.length === 0) return result;

  const { choice } = await ask(pass, {
    key: `${key}/stray-write`,
    kind: 'stray-write',
    text: `Files that ${role} may not write changed during its turn: ${listed(strays)}.`,
    detail: strays.join('\n'),
    role,
    choices: [
      { id: 'keep', label: 'Keep the changes' },
      { id: 'undo', label: 'Put all files back as they were before the turn (a snapshot keeps the changes)' },
      CHOICES.stop,
    ],
  });
  if (choice === 'undo') await step(pass, `${key}/undone`, () => workspace.restore(before));
  return result;
}
