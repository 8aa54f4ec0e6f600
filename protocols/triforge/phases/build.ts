import { prose } from 'enbanc';
import { commitCheckout, noteCheckOutput, uncommittedWork } from '../commits.ts';
import { untrackedPaths } from '../git/differences.ts';
import { guardIntegrity } from '../integrity.ts';
import { carry } from '../leases/carry.ts';
import { merge } from '../leases/merge.ts';
import { enterPhase } from '../ops/keeping.ts';
import { openIds, type Sprint, type Stint } from '../sprint.ts';
import { fix } from './mend.ts';

/** How often the lead tries to mend a red integration check before the operator is asked. */
const MOST_REPAIRS = 3;

/** Phase 2. It ends after the first wave that leaves a task unmerged, since later ones may need it. */
export async function build(stint: Stint): Promise<void> {
  const { sprint, iteration } = stint;
  const open = openIds(sprint);
  const waves = new Set(sprint.tasks.filter(({ task }) => open.includes(task.id)).map(({ wave }) => wave));

  for (const wave of waves) {
    const key = `${iteration.number}/wave-${wave}`;
    await enterPhase(sprint, key, `2 build, wave ${wave}`);
    const entries = sprint.tasks.filter((entry) => entry.wave === wave);
    const results = await sideBySide(entries, sprint.settings.parallel, (entry) => carry(stint, entry));

    await askAboutStrays(sprint, key);
    await guardIntegrity(sprint, `${key}/built`);
    // In the plan's order, whichever finished first.
    for (const approved of results) {
      if (approved) await merge(approved);
    }
    if (!sprint.settings.quick && results.some(Boolean)) await checkIntegration(stint, wave);
    if (entries.some(({ task }) => openIds(sprint).includes(task.id))) return;
  }
}

/** Jobs start in their order, so after a resume the same ones are at work as before. */
async function sideBySide<Item, Result>(
  items: Item[],
  most: number,
  job: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const waiting = items.entries();
  const results: Result[] = [];
  const takeTurns = async (): Promise<void> => {
    for (const [place, item] of waiting) results[place] = await job(item);
  };
  await Promise.all(Array.from({ length: most }, takeTurns));
  return results;
}

/** Nobody has any business in the checkout during a wave. */
async function askAboutStrays(sprint: Sprint, key: string): Promise<void> {
  const { run } = sprint;
  for (let round = 1; ; round++) {
    const strays = await run.step(`${key}/strays/${round}`, (world) => uncommittedWork(sprint, world));
    if (strays.length === 0) return;
    const { choice } = await run.ask(`${key}/strays/${round}/question`, {
      kind: 'stray-write',
      text: `Files in the checkout changed outside any lease: ${prose.listed(strays)}.`,
      detail: strays.join('\n'),
      choices: [
        { id: 'keep', label: 'Commit them with the sprint’s work' },
        { id: 'retry', label: 'I have taken them out: look again' },
      ],
    });
    if (choice === 'keep') {
      await commitCheckout(sprint, `${key}/strays/kept`, 'Keep what changed in the checkout during a wave');
      return;
    }
  }
}

/** A check that was red at the start may need every wave to turn green, so only the gate holds it against the work. */
async function checkIntegration(stint: Stint, wave: number): Promise<void> {
  const { sprint, iteration } = stint;
  const { run } = sprint;
  if (run.checks.length === 0) return;
  let repairs = 0;
  for (let round = 1; ; round++) {
    const key = `${iteration.number}/wave-${wave}/integration/${round}`;
    const before = await run.step(`${key}/untracked`, ({ root }) => untrackedPaths(root));
    const checks = await run.check(key);
    await noteCheckOutput(sprint, `${key}/output`, (path) => !before.includes(path));
    const subject = round === 1 ? 'keep what the checks rewrote' : 'mend the integration check';
    const refusal = await commitCheckout(sprint, `${key}/commit`, `wave(${wave}): ${subject}`);

    const red = checks.filter(({ passed }, index) => !passed && !run.checks[index]?.redAtStart);
    if (refusal) red.push({ ...refusal, advisory: false });
    if (red.length === 0) return;
    const explanation = `The integration check after wave ${wave} is red.`;
    if (repairs >= MOST_REPAIRS) {
      const { choice } = await run.ask(`${key}/question`, {
        kind: 'integration',
        text: `${explanation} The lead has tried ${repairs} times to mend it.`,
        detail: red.map(({ command, output }) => `${command}\n${output}`).join('\n\n'),
        choices: [
          { id: 'fix', label: 'Let the lead try again' },
          { id: 'retry', label: 'I have mended it: check again' },
        ],
      });
      if (choice === 'retry') continue;
    }
    repairs += 1;
    await fix(stint, { explanation, checks: red, cycle: null }, `wave-${wave}-${repairs}`);
  }
}
