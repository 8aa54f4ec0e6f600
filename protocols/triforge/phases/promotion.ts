import { prose } from 'enbanc';
import { uncommittedWork } from '../commits.ts';
import { catchUp, moveTarget } from '../git/promotion.ts';
import { guardIntegrity, requireIntegrationBranch } from '../integrity.ts';
import { enterPhase } from '../ops/keeping.ts';
import type { Sprint, Stint } from '../sprint.ts';
import { chooseTarget, KEEP } from './approval.ts';

/** Where the work has gone. With no `target` it stays on the integration branch. */
export interface Promotion {
  target: string | null;
  /** The target had gained commits, and the operator took their merge with no review. */
  hasMerged: boolean;
  /** It stays on the integration branch where another worktree has the target. */
  hasCheckoutMoved: boolean;
}
export const NOT_PROMOTED: Promotion = { target: null, hasMerged: false, hasCheckoutMoved: false };

/** What becomes of work that cannot simply be fast-forwarded. */
type Course = 'promote' | 'retry' | 'review' | 'keep';

/** Brings the commit that passed to the default branch. Null when there is other work by now, which needs a gate. */
export async function promote({ sprint, iteration }: Stint, gated: string): Promise<Promotion | null> {
  const { run, settings } = sprint;
  const key = `${iteration.number}/promotion`;
  if (!settings.promotes) return NOT_PROMOTED;
  await enterPhase(sprint, key, 'promotion');
  const target = await chooseTarget(sprint, key);
  if (target === null) return NOT_PROMOTED;

  const route = { branch: sprint.branches.integration.branch, target };
  let tip = gated;
  for (let round = 1; ; round++) {
    const name = `${key}/${round}`;
    await guardIntegrity(sprint, name);
    const caught = await run.step(`${name}/catch-up`, async (world) => {
      await requireIntegrationBranch(sprint, world);
      return catchUp({ root: world.root, ...route }, tip);
    });
    if (caught.kind === 'moved') return null;
    if (caught.kind === 'ready' && caught.tip !== tip) {
      tip = caught.tip;
      sprint.branches.own.push(tip);
      sprint.branches.integration.tip = tip;
    }

    let course: Course = 'promote';
    if (caught.kind === 'conflict') course = await askAboutConflict(sprint, name, target, caught.paths);
    else if (tip !== gated) course = await judgeMerge(sprint, name, target);
    if (course === 'keep') return NOT_PROMOTED;
    if (course === 'review') return null;
    if (course === 'retry') continue;
    const hasMoved = await run.step(`${name}/move`, ({ root }) => moveTarget({ root, ...route }, tip));
    if (!hasMoved) continue;
    const { branch } = await run.step(`${name}/checkout`, (world) => world.position());
    return { target, hasMerged: tip !== gated, hasCheckoutMoved: branch === target };
  }
}

function askAboutConflict(sprint: Sprint, key: string, target: string, paths: string[]): Promise<Course> {
  const text = `${target} has gained commits that conflict with the sprint in ${prose.listed(paths)}.`;
  const detail = `Nothing was merged. You can run \`git merge ${target}\` in the checkout and settle it: the result is then reviewed again.`;
  return askAboutObstacle(sprint, `${key}/conflict`, text, detail);
}

/** No gate has seen the merge, so it needs green checks and the operator's word. */
async function judgeMerge(sprint: Sprint, key: string, target: string): Promise<Course> {
  const { run, settings, branches } = sprint;
  // The checks run in the checkout, so with other work there they would not be about the merge.
  const uncommitted = await run.step(`${key}/uncommitted`, async (world) => [
    ...(await uncommittedWork(sprint, world)),
    ...(await world.uncommitted()).operators,
  ]);
  if (uncommitted.length > 0) return 'review';
  const red = (await run.check(`${key}/checks`)).filter(({ passed, advisory }) => !passed && !advisory);
  if (red.length > 0) {
    const text = `Merged with what ${target} has gained, the work fails ${prose.listed(red.map(({ command }) => command))}.`;
    const detail = `You can mend it in the checkout: the result then goes through a gate.\n\n${red[0]?.output}`;
    return askAboutObstacle(sprint, `${key}/red`, text, detail);
  }

  const checked = run.checks.length > 0 ? 'No check stands against it' : 'The run has no check';
  const { choice } = await run.ask(`${key}/merged`, {
    kind: 'promotion',
    text: `${target} has gained commits, and they merge cleanly. ${checked}, and no reviewer has seen the merge.`,
    detail: `What came in: git diff ${branches.integration.tip.slice(0, 12)}^2 ${branches.integration.branch}`,
    choices: [
      { id: 'promote', label: `Promote the merge to ${target}` },
      ...(settings.quick ? [] : [{ id: 'review', label: 'Have the lanes review it, in another iteration' }]),
      KEEP,
    ],
  });
  return choice as Course;
}

async function askAboutObstacle({ run }: Sprint, key: string, text: string, detail: string): Promise<Course> {
  const choices = [{ id: 'retry', label: 'I have dealt with it: try again' }, KEEP];
  const { choice } = await run.ask(key, { kind: 'promotion-blocked', text, detail, choices });
  return choice as Course;
}
