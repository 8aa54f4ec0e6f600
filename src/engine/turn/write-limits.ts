import { CHOICES, strayWriteQuestion } from '../questions.ts';
import { ask } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { restoreFiles } from '../scope/operator-edits.ts';
import { step } from '../scope/step.ts';
import { checkOutput, pathsOf } from '../state/queries.ts';
import type { Assignment } from './attempt.ts';
import { covers, type Paths } from './job.ts';
import { waitToStart } from './wait-to-start.ts';

export interface Confined<Result> {
  result: Result;
  hasStrayed: 'no' | 'kept' | 'undone';
}

/** Runs a turn, and asks the operator about any change to the checkout outside the paths that it may write. */
export async function withWriteLimits<Result>(
  execution: Execution,
  { key, role, unit, job: { mayWrite } }: Assignment,
  turn: () => Promise<Result>,
): Promise<Confined<Result>> {
  if (!mayWrite) return { result: await turn(), hasStrayed: 'no' };
  const { workspace } = execution.ports;
  // What the operator edits during a pause before the turn is not the role's doing.
  if (!execution.finished(`${key}/before`)) await waitToStart(execution, unit);
  const before = await step(execution, `${key}/before`, () => workspace.snapshot(`before-${role}`));
  const result = await turn();
  const strays = await step(execution, `${key}/strays`, async () =>
    changesOutside(execution, mayWrite, before.tree, await workspace.currentTree()),
  );
  if (strays.length === 0) return { result, hasStrayed: 'no' };

  const question = strayWriteQuestion(
    `Files that ${role} may not write changed during its turn:`,
    strays,
    'Put all files back as they were before the turn (a snapshot keeps the changes)',
  );
  const choices = [...question.choices, CHOICES.stop];
  const { choice } = await ask(execution, { ...question, key: `${key}/stray-write`, role, choices });
  if (choice !== 'undo') return { result, hasStrayed: 'kept' };
  await step(execution, `${key}/undone`, async () => void (await restoreFiles(execution, before)));
  return { result, hasStrayed: 'undone' };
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
