import { prose, repo } from 'enbanc';
import { surveyPromotion } from '../git/promotion.ts';
import { isProtected } from '../rules/protected-paths.ts';
import type { Branches, Sprint } from '../sprint.ts';

const LONGEST_DIFF = 40_000;

export const KEEP: Choice = { id: 'keep', label: 'Leave the work on the integration branch' };

/** The default branch, unless something calls for the operator's approval and they choose otherwise. */
export async function chooseTarget(sprint: Sprint, key: string): Promise<string | null> {
  const { run, settings, branches } = sprint;
  const { origin, integration } = branches;
  const target = branches.target?.branch ?? origin;
  if (target === null) return null;

  const { foreign, guarded, diff } = await run.step(`${key}/survey`, ({ root }) =>
    survey(root, target, branches),
  );
  const isElsewhere = origin !== null && origin !== target;
  const causes = [
    guarded.length > 0 && `it changes the protected ${prose.listed(guarded)}`,
    foreign.length > 0 && `it brings ${prose.counted(foreign.length, 'commit')} that the sprint did not make`,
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

/** What a promotion would bring that needs a look: the commits of others, and changes to protected paths. */
async function survey(root: string, target: string, { integration, own }: Branches) {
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
