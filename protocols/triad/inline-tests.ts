import { type Candidate, prose, type World } from 'enbanc';
import type { OpenRound } from './cycle.ts';
import { mixesCodeAndTests } from './documents.ts';

/** A Rust test module as rustfmt lays it out: with a body, empty, or only declared and kept in another file. */
const TEST_MODULE = /^#\[cfg\(test\)\]\s*(pub\S* )?mod \w+\s*(;|\{\s*\}|\{[\s\S]*?^\})/gm;

/** Asks about code that the reviewer changed in a file where it may only write tests. Nobody else would review that. */
export async function confineToInlineTests(
  { cycle: { settings }, round }: OpenRound,
  submitted: Candidate,
  amended: Candidate,
): Promise<void> {
  if (amended.tree === submitted.tree) return;
  const strays = await round.step('inline-tests', async (world) => {
    const changes = await world.changes(submitted.tree, amended.tree);
    const changedCode: string[] = [];
    for (const { path } of changes.filter((change) => mixesCodeAndTests(settings.docs, change.path))) {
      if ((await codeOf(world, submitted, path)) !== (await codeOf(world, amended, path)))
        changedCode.push(path);
    }
    return changedCode;
  });
  if (strays.length === 0) return;

  const { choice } = await round.ask(
    `The reviewer changed more than the test modules of: ${prose.listed(strays)}.`,
    {
      keep: 'Keep the changes',
      undo: 'Put all files back as the worker left them (a snapshot keeps the changes)',
    },
    { kind: 'stray-write', detail: strays.join('\n') },
  );
  // The gate then finds other files than those that were reviewed, and has them reviewed again.
  if (choice === 'undo') await round.step('undo', (world) => world.restore(submitted));
}

/** A file's text without its test modules and indentation. A missing file gives the empty string. */
async function codeOf(world: World, { tree }: Candidate, path: string): Promise<string> {
  return ((await world.readFile(tree, path)) ?? '')
    .replaceAll(TEST_MODULE, '')
    .replaceAll(/\n\s*/g, '\n')
    .trim();
}
