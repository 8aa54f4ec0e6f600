import { covers, type Paths } from '../job.ts';
import type { Pass } from '../pass.ts';
import { checkOutput, pathsOf } from '../queries.ts';
import { CHOICES, strayWriteQuestion } from '../questions.ts';
import { ask } from './ask.ts';
import type { Assignment } from './attempt.ts';
import { clearance } from './clearance.ts';
import { restoreFiles } from './operator-edits.ts';
import { step } from './step.ts';

export interface Confined<Result> {
  result: Result;
  hasStrayed: 'no' | 'kept' | 'undone';
}

/** Runs a turn, and asks the operator about any change to the checkout outside the paths that it may write. */
export async function confined<Result>(
  pass: Pass,
  { key, role, unit, job: { mayWrite } }: Assignment,
  turn: () => Promise<Result>,
): Promise<Confined<Result>> {
  if (!mayWrite) return { result: await turn(), hasStrayed: 'no' };
  const { workspace } = pass.ports;
  // What the operator edits during a pause before the turn is not the role's doing.
  if (!pass.finished(`${key}/before`)) await clearance(pass, unit);
  const before = await step(pass, `${key}/before`, () => workspace.snapshot(`before-${role}`));
  const result = await turn();
  const strays = await step(pass, `${key}/strays`, async () =>
    changesOutside(pass, mayWrite, before.tree, await workspace.currentTree()),
  );
  if (strays.length === 0) return { result, hasStrayed: 'no' };

  const question = strayWriteQuestion(
    `Files that ${role} may not write changed during its turn:`,
    strays,
    'Put all files back as they were before the turn (a snapshot keeps the changes)',
  );
  const choices = [...question.choices, CHOICES.stop];
  const { choice } = await ask(pass, { ...question, key: `${key}/stray-write`, role, choices });
  if (choice !== 'undo') return { result, hasStrayed: 'kept' };
  await step(pass, `${key}/undone`, async () => void (await restoreFiles(pass, before)));
  return { result, hasStrayed: 'undone' };
}

/** A role that runs the checks rewrites what they rewrite, so those files are left out. */
export async function changesOutside(
  pass: Pass,
  allowed: Paths,
  from: string,
  to: string,
): Promise<string[]> {
  const changes = await pass.ports.workspace.changes(from, to);
  const generated = checkOutput(pass.state);
  return pathsOf(changes).filter((path) => !covers(allowed, path) && !generated.includes(path));
}
