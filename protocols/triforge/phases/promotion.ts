import { type Choice, prompts, prose, type Run, repo } from 'enbanc';
import { catchUp, moveTarget, surveyPromotion } from '../git/promotion.ts';
import { guardIntegrity } from '../integrity.ts';
import { enterPhase } from '../ops/records.ts';
import { type Branches, isWork, type Sprint } from '../sprint.ts';

const LONGEST_DIFF = 40_000;
const KEEP: Choice = { label: 'Leave the work on the integration branch' };
/** Once the target has been merged in, the integration branch holds files that no gate has judged. */
const KEEP_MERGE: Choice = {
  label: 'Leave the merge on the integration branch, as an override',
  accepts: true,
};

/** Where the work has gone. With no `target` it stays on the integration branch. */
export interface Promotion {
  target: string | null;
  /** The target had gained commits, and the operator took their merge with no review. */
  hasMerged: boolean;
  /** The checkout stays on the integration branch where another worktree has the target. */
  hasCheckoutMoved: boolean;
}

export const NOT_PROMOTED: Promotion = { target: null, hasMerged: false, hasCheckoutMoved: false };

/** Brings the commit that passed to the default branch. Null when the work has changed since, and needs another gate. */
export async function promote(round: Run, sprint: Sprint): Promise<Promotion | null> {
  if (!sprint.settings.promotes) return NOT_PROMOTED;
  const { branch, tip: gated } = sprint.branches.integration;
  await enterPhase(round, sprint, 'promotion');
  const target = await chooseTarget(round, sprint);
  if (target === null) return NOT_PROMOTED;

  let tip = gated;
  for (;;) {
    await guardIntegrity(round, sprint);
    const caught = await round.step('catch-up', ({ root }) => catchUp({ root, branch, target }, tip));
    if (caught.kind === 'moved') return null;
    if (caught.kind === 'ready' && caught.tip !== tip) {
      tip = caught.tip;
      sprint.branches.own.push(tip);
      sprint.branches.integration.tip = tip;
    }

    const hasMerged = tip !== gated;
    let choice = 'promote';
    if (caught.kind === 'conflict') choice = await askAboutConflict(round, target, caught.paths, hasMerged);
    else if (hasMerged) choice = await askAboutMerge(round, sprint, target);
    if (choice === 'keep') return NOT_PROMOTED;
    if (choice === 'review') return null;
    if (choice === 'retry') continue;

    if (await round.step('move', ({ root }) => moveTarget({ root, branch, target }, tip))) {
      const position = await round.step('position', (world) => world.position());
      return { target, hasMerged, hasCheckoutMoved: position.branch === target };
    }
  }
}

/** Whether a path steers the agents of later runs, or says where their code comes from. */
export function isProtected(path: string): boolean {
  return repo.steersAgents(path) || ['ops/roster.toml', '.gitmodules'].includes(path.toLowerCase());
}

/** The default branch, unless the promotion needs the operator's approval and they choose otherwise. */
async function chooseTarget(round: Run, { settings, branches }: Sprint): Promise<string | null> {
  const { origin, integration } = branches;
  const target = branches.target?.branch ?? origin;
  if (target === null) return null;

  const { foreign, guarded, diff } = await round.step('survey', ({ root }) => survey(root, target, branches));
  const isElsewhere = origin !== null && origin !== target;
  const causes = [
    guarded.length > 0 && `it changes the protected ${prose.listed(guarded)}`,
    foreign.length > 0 && `it brings ${prose.counted(foreign.length, 'commit')} that the sprint did not make`,
    isElsewhere && `the sprint began on ${origin}`,
    settings.requiresApproval && 'require_user_approval is set',
  ].filter(Boolean);
  if (causes.length === 0) return target;

  const evidence = [`All of it: git diff ${target}...${integration.branch}`, foreign.join('\n'), diff];
  const { choice } = await round.ask<string>(
    `Promoting the work to ${target} needs your approval: ${causes.join('; ')}.`,
    {
      promote: `Promote it to ${target}`,
      ...(isElsewhere && { 'promote-to-origin': `Put it on ${origin}, and leave ${target} alone` }),
      keep: KEEP,
    },
    { kind: 'promotion', detail: evidence.filter(Boolean).join('\n\n') },
  );
  if (choice === 'keep') return null;
  return choice === 'promote' ? target : origin;
}

/** What a promotion would bring that needs approval: the commits of others, and changes to protected paths. */
async function survey(
  root: string,
  target: string,
  { integration, own }: Branches,
): Promise<{ foreign: string[]; guarded: string[]; diff: string }> {
  const { fork, commits, paths } = await surveyPromotion(root, target, integration.tip);
  const guarded = paths.filter(isProtected);
  const git = new repo.Git(root, { GIT_LITERAL_PATHSPECS: '1' });
  const options = { paths: guarded, maxBytes: LONGEST_DIFF };
  return {
    foreign: commits
      .filter(({ id }) => !own.includes(id))
      .map(({ id, subject }) => `${id.slice(0, 8)} ${subject}`),
    guarded,
    diff: guarded.length > 0 ? await repo.writePatch(git, fork, integration.tip, options) : '',
  };
}

function askAboutConflict(round: Run, target: string, paths: string[], hasMerged: boolean): Promise<string> {
  const text = `${target} has gained commits that conflict with the sprint in ${prose.listed(paths)}.`;
  const detail = `Nothing was merged. You can run \`git merge ${target}\` in the checkout and settle it: the result is then reviewed again.`;
  return askAboutObstacle(round, text, detail, hasMerged ? KEEP_MERGE : KEEP);
}

/** No gate has judged the merge, so promoting it needs green checks and the operator's override. */
async function askAboutMerge(round: Run, sprint: Sprint, target: string): Promise<string> {
  // The checks run in the checkout, so with uncommitted changes there they would not test the merge.
  const uncommitted = await round.step('uncommitted', async (world) => {
    const { work, operators } = await world.uncommitted();
    return [...work.filter((path) => isWork(sprint, path)), ...operators];
  });
  if (uncommitted.length > 0) return 'review';

  const red = prompts.redChecks({ checks: await round.check() });
  if (red.length > 0) {
    const text = `Merged with what ${target} has gained, the work fails ${prose.listed(red.map(({ command }) => command))}.`;
    const detail = `You can mend it in the checkout: the result then goes through a gate.\n\n${red[0]?.output}`;
    return askAboutObstacle(round, text, detail, KEEP_MERGE);
  }

  const { branch, tip } = sprint.branches.integration;
  const checked = round.checks.length > 0 ? 'No check stands against it' : 'The run has no check';
  const { choice } = await round.ask<string>(
    `${target} has gained commits, and they merge cleanly. ${checked}, and no reviewer has seen the merge.`,
    {
      promote: { label: `Promote the merge to ${target}, as an override`, accepts: true },
      ...(!sprint.settings.quick && { review: 'Have the lanes review it, in another iteration' }),
      keep: KEEP_MERGE,
    },
    { kind: 'promotion', detail: `What came in: git diff ${tip.slice(0, 12)}^2 ${branch}` },
  );
  return choice;
}

async function askAboutObstacle(round: Run, text: string, detail: string, keep: Choice): Promise<string> {
  const choices = { retry: 'I have dealt with it: try again', keep };
  return (await round.ask(text, choices, { kind: 'promotion-blocked', detail })).choice;
}
