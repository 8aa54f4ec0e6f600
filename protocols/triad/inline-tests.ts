import type { Candidate, World } from 'enbanc';
import type { Round } from './cycle.ts';
import { mixesCodeAndTests } from './documents.ts';

/** As rustfmt lays one out, empty or not, or declared here and kept in a file of its own. */
const TEST_MODULE = /^#\[cfg\(test\)\]\s*(pub\S* )?mod \w+\s*(;|\{\s*\}|\{[\s\S]*?^\})/gm;

/** Asks about code that the reviewer changed in a file where it may only write tests. Nobody else would review that. */
export async function confineToInlineTests(
  { cycle: { run, settings }, iteration }: Round,
  submitted: Candidate,
  amended: Candidate,
): Promise<void> {
  if (amended.tree === submitted.tree) return;
  const key = `${iteration.number}/inline-tests`;
  const strays = await run.step(key, async (world) => {
    const changes = await world.changes(submitted.tree, amended.tree);
    const changedCode: string[] = [];
    for (const { path } of changes.filter((change) => mixesCodeAndTests(settings.docs, change.path))) {
      if ((await codeOf(world, submitted, path)) !== (await codeOf(world, amended, path)))
        changedCode.push(path);
    }
    return changedCode;
  });
  if (strays.length === 0) return;

  const question = strayWriteQuestion(
    'The reviewer changed more than the test modules of',
    strays,
    'Put all files back as the worker left them (a snapshot keeps the changes)',
  );
  const { choice } = await run.ask(`${key}/stray-write`, question);
  // The gate then finds other files than those that were reviewed, and has them reviewed again.
  if (choice === 'undo') await run.step(`${key}/undone`, (world) => world.restore(submitted));
}

/** A file that is not there has none. */
async function codeOf(world: World, { tree }: Candidate, path: string): Promise<string> {
  return ((await world.readFile(tree, path)) ?? '')
    .replaceAll(TEST_MODULE, '')
    .replaceAll(/\n\s*/g, '\n')
    .trim();
}
