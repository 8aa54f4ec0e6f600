import { counted, listed } from '../../../engine/quantities.ts';
import type { Choice } from '../../../engine/questions.ts';
import { writePatch } from '../../../workspace/changes.ts';
import { Git } from '../../../workspace/git.ts';
import { catchUp, moveTarget, surveyPromotion } from '../../../workspace/integration/promotion.ts';
import { guardIntegrity, requireIntegrationBranch } from '../integrity.ts';
import { enterPhase } from '../ops/keeping.ts';
import { isProtected } from '../rules/protected-paths.ts';
import type { Sprint, Stint } from '../sprint.ts';

const LONGEST_DIFF = 40_000;
const KEEP: Choice = { id: 'keep', label: 'Leave the work on the integration branch' };

/** Where the work has gone. With no `target` it stays on the integration branch. */
export interface Promotion {
  target: string | null;
  /** The target had gained commits, which were merged in and checked, but not reviewed. */
  hasMerged: boolean;
}
const NOT_PROMOTED: Promotion = { target: null, hasMerged: false };

/** Brings `tip` to the default branch. Null when the integration branch has moved since the gate. */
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
    if (caught.kind === 'conflict') {
      const text = `${target} has gained commits that conflict with the sprint in ${listed(caught.paths)}.`;
      const detail = `Nothing was merged. You can run \`git merge ${target}\` in the checkout and settle it: the result is then reviewed again.`;
      if (await isKept(sprint, `${name}/conflict`, text, detail)) return NOT_PROMOTED;
      continue;
    }
    if (caught.tip !== tip) sprint.branches.own.push(caught.tip);
    tip = caught.tip;
    sprint.branches.integration.tip = tip;

    const red =
      tip === gated
        ? []
        : (await run.check(`${name}/checks`)).filter((check) => !check.passed && !check.advisory);
    if (red.length > 0) {
      const text = `Merged with what ${target} has gained, the work fails ${listed(red.map(({ command }) => command))}.`;
      const detail = `You can commit a fix in the checkout: the result is then reviewed again.\n\n${red[0]?.output}`;
      if (await isKept(sprint, `${name}/red`, text, detail)) return NOT_PROMOTED;
      continue;
    }
    const hasMoved = await run.step(`${name}/move`, ({ root }) => moveTarget({ root, ...route }, tip));
    if (hasMoved) return { target, hasMerged: tip !== gated };
  }
}

/** The default branch, unless something calls for the operator's approval and they choose otherwise. */
async function chooseTarget(sprint: Sprint, key: string): Promise<string | null> {
  const { run, settings, branches } = sprint;
  const { origin, integration, own } = branches;
  const target = branches.target?.branch ?? origin;
  if (target === null) return null;

  const { foreign, guarded, diff } = await run.step(`${key}/survey`, async ({ root }) => {
    const { fork, commits, paths } = await surveyPromotion(root, target, integration.tip);
    const guarded = paths.filter(isProtected);
    const git = new Git(root, { GIT_LITERAL_PATHSPECS: '1' });
    const options = { paths: guarded, maxBytes: LONGEST_DIFF };
    return {
      foreign: commits
        .filter(({ id }) => !own.includes(id))
        .map(({ id, subject }) => `${id.slice(0, 8)} ${subject}`),
      guarded,
      diff: guarded.length > 0 ? await writePatch(git, fork, integration.tip, options) : '',
    };
  });
  const isElsewhere = origin !== null && origin !== target;
  const causes = [
    guarded.length > 0 && `it changes the protected ${listed(guarded)}`,
    foreign.length > 0 && `it brings ${counted(foreign.length, 'commit')} that the sprint did not make`,
    isElsewhere && `the sprint began on ${origin}`,
    settings.requiresApproval && 'require_user_approval is set',
  ].filter(Boolean);
  if (causes.length === 0) return target;

  const { choice } = await run.ask(`${key}/approval`, {
    kind: 'promotion',
    text: `Promoting the work to ${target} needs your approval: ${causes.join('; ')}.`,
    detail: [`All of it: git diff ${target}...${integration.branch}`, foreign.join('\n'), diff]
      .filter(Boolean)
      .join('\n\n'),
    choices: [
      { id: 'promote', label: `Promote it to ${target}` },
      ...(isElsewhere
        ? [{ id: 'promote-to-origin', label: `Put it on ${origin}, and leave ${target} alone` }]
        : []),
      KEEP,
    ],
  });
  if (choice === KEEP.id) return null;
  return choice === 'promote' ? target : origin;
}

async function isKept({ run }: Sprint, key: string, text: string, detail: string): Promise<boolean> {
  const choices = [{ id: 'retry', label: 'I have dealt with it: try again' }, KEEP];
  return (await run.ask(key, { kind: 'promotion-blocked', text, detail, choices })).choice === KEEP.id;
}
