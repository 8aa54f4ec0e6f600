import { prose, type Run } from 'enbanc';
import { fixBrief, testBrief } from '../briefs.ts';
import { commitCheckout, noteCheckOutput, uncommittedWork } from '../commits.ts';
import { untrackedPaths } from '../git/files.ts';
import { guardIntegrity } from '../integrity.ts';
import { mergeTask, runTask } from '../leases/task.ts';
import { enterPhase, remember, writeFiles } from '../ops/records.ts';
import { fixSchema, testSchema } from '../replies.ts';
import { openIds, type Rejection, type Sprint } from '../sprint.ts';

/** How often the lead tries to fix a red integration check before the operator is asked. */
const MOST_REPAIRS = 3;

/** Phase 2. It ends after the first wave that leaves a task unmerged, since later waves may depend on that task. */
export async function build(round: Run, sprint: Sprint): Promise<void> {
  const { parallel, quick } = sprint.settings;
  const open = openIds(sprint);
  const waves = new Set(sprint.tasks.filter(({ task }) => open.includes(task.id)).map(({ wave }) => wave));

  for (const wave of waves) {
    await enterPhase(round, sprint, `2 build, wave ${wave}`);
    const entries = sprint.tasks.filter((entry) => entry.wave === wave);
    const results = await mapInParallel(entries, parallel, (entry) =>
      runTask(round.scope(entry.task.id), sprint, entry),
    );

    await askAboutStrays(round, sprint);
    await guardIntegrity(round, sprint);
    // In the plan's order, whichever finished first.
    for (const approved of results) if (approved) await mergeTask(approved);
    if (!quick && results.some(Boolean)) await checkIntegration(round, sprint, wave);
    if (entries.some(({ task }) => openIds(sprint).includes(task.id))) return;
  }
}

/** Phase 4: the lead fixes the merged work, in the checkout. */
export async function fix(round: Run, sprint: Sprint, rejection: Rejection): Promise<void> {
  await enterPhase(round, sprint, '4 process');
  const { cycle } = rejection;
  const how = { job: 'fix', reply: fixSchema(cycle?.issues.length ?? 0) };
  const { dispositions, proposals } = await round.turn('lead', fixBrief(sprint, rejection), how);
  if (cycle) cycle.dispositions = dispositions;
  await remember(round, sprint, { proposals });
}

/** Phase 5. It comes before the lanes, so that the tester's files are reviewed too. */
export async function test(round: Run, sprint: Sprint): Promise<void> {
  await enterPhase(round, sprint, '5 test');
  const { summary, gaps } = await round.turn('tester', testBrief(sprint), { job: 'test', reply: testSchema });
  const untested = gaps.length > 0 ? `\n\n## Still untested\n\n${prose.bullets(gaps)}` : '';
  await writeFiles(round, sprint, { 'TEST_RESULTS.md': `# The tester’s report\n\n${summary}${untested}` });
}

/** Runs up to `most` jobs at once. They start in order, so a resume continues the same ones. */
async function mapInParallel<Item, Result>(
  items: Item[],
  most: number,
  job: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const waiting = items.entries();
  const results: Result[] = [];
  const worker = async (): Promise<void> => {
    for (const [place, item] of waiting) results[place] = await job(item);
  };
  await Promise.all(Array.from({ length: most }, worker));
  return results;
}

/** Builders work in their own worktrees, so no reviewer has seen a change made in the checkout during a wave. */
async function askAboutStrays(round: Run, sprint: Sprint): Promise<void> {
  for (;;) {
    const strays = await round.step('strays', (world) => uncommittedWork(sprint, world));
    if (strays.length === 0) return;
    const { choice } = await round.ask(
      `Files in the checkout changed outside any lease: ${prose.listed(strays)}.`,
      { keep: 'Commit them with the sprint’s work', retry: 'I have taken them out: look again' },
      { kind: 'stray-write', detail: strays.join('\n') },
    );
    if (choice === 'keep') {
      await commitCheckout(round, sprint, 'Keep what changed in the checkout during a wave');
      return;
    }
  }
}

/** Runs the checks after a wave, and has the lead fix a red one. */
async function checkIntegration(round: Run, sprint: Sprint, wave: number): Promise<void> {
  if (round.checks.length === 0) return;
  let repairs = 0;

  for (let isFirst = true; ; isFirst = false) {
    const untracked = await round.step('untracked', ({ root }) => untrackedPaths(root));
    const checks = await round.check();
    await noteCheckOutput(round, sprint, untracked);
    const subject = isFirst ? 'keep what the checks rewrote' : 'mend the integration check';
    const refusal = await commitCheckout(round, sprint, `wave(${wave}): ${subject}`);

    // A check that was red at the start may need every wave to turn green, so it is left to the gate.
    const red = checks.filter(({ passed }, index) => !passed && !round.checks[index]?.redAtStart);
    if (refusal) red.push({ ...refusal, advisory: false });
    if (red.length === 0) return;

    const explanation = `The integration check after wave ${wave} is red.`;
    if (repairs >= MOST_REPAIRS) {
      const { choice } = await round.ask(
        `${explanation} The lead has tried ${repairs} times to mend it.`,
        { fix: 'Let the lead try again', retry: 'I have mended it: check again' },
        {
          kind: 'integration',
          detail: red.map(({ command, output }) => `${command}\n${output}`).join('\n\n'),
        },
      );
      if (choice === 'retry') continue;
    }
    repairs += 1;
    await fix(round, sprint, { explanation, checks: red, cycle: null });
  }
}
