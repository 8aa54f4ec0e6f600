import { listed } from '../../base/quantities.ts';
import { CHOICES } from '../questions.ts';
import { ask } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { step } from '../scope/step.ts';
import { worldOf } from '../scope/world.ts';
import { checkOutput, pathsOf } from '../state/queries.ts';
import type { Assignment } from './assignment.ts';
import { covers, type Paths } from './job.ts';
import { waitToStart } from './wait-to-start.ts';

export interface Limited<Result> {
  result: Result;
  /** The stray writes to the checkout that the operator let stay. */
  kept: string[];
  /** There were stray writes, and the operator had the files put back. */
  isUndone: boolean;
}

/** Runs a turn, and asks the operator about any change outside the paths that it may write. */
export function withWriteLimits<Result>(
  execution: Execution,
  assignment: Assignment,
  turn: () => Promise<Result>,
): Promise<Limited<Result>> {
  const { key, worktree, job } = assignment;
  if (!worktree) return limit(execution, assignment, job.mayWrite, turn);
  const inFork = async (): Promise<Result> =>
    (await limit(execution, { ...assignment, key: `${key}/fork` }, job.mayWrite, turn)).result;
  return limit(execution, { ...assignment, worktree: null }, job.mayWriteInCheckout, inFork);
}

async function limit<Result>(
  execution: Execution,
  { key, role, unit, worktree }: Assignment,
  mayWrite: Paths | undefined,
  turn: () => Promise<Result>,
): Promise<Limited<Result>> {
  if (!mayWrite) return { result: await turn(), kept: [], isUndone: false };
  const world = worldOf(execution, worktree);

  // What the operator edits during a pause before the turn is not the role's doing.
  if (!execution.finished(`${key}/before`)) {
    await execution.catchUp();
    await waitToStart(execution, unit);
  }
  const before = await step(execution, `${key}/before`, () => world.snapshot(`before-${role}`));
  const result = await turn();
  const strays = await step(execution, `${key}/strays`, async () =>
    changesOutside(execution, mayWrite, before.tree, await world.currentTree()),
  );
  if (strays.length === 0) return { result, kept: [], isUndone: false };

  const { choice } = await ask(execution, {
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
  if (choice !== 'undo') return { result, kept: strays, isUndone: false };
  await step(execution, `${key}/undone`, () => world.restore(before));
  return { result, kept: [], isUndone: true };
}

/** A role that runs the checks rewrites what they rewrite, so those files are left out. */
export async function changesOutside(
  execution: Execution,
  allowed: Paths,
  from: string,
  to: string,
): Promise<string[]> {
  const changes = await execution.ports.workspace.changes(from, to);
  const generated = checkOutput(execution.state);
  return pathsOf(changes).filter((path) => !covers(allowed, path) && !generated.includes(path));
}
