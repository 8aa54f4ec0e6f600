import { type Player, prose } from 'enbanc';
import { requireIntegrationBranch } from '../integrity.ts';
import { nameOf } from '../rules/pairing.ts';
import { isWork } from '../sprint.ts';
import { type Approved, noteUnmerged } from './carry.ts';
import { amend, move, nextKey } from './tenure.ts';

type Landing = { commit?: string; conflicts?: string[]; refusedBy?: string };

/** Commits the reviewed work on the integration branch. A conflict or a hook's refusal changes nothing, and goes to the lead. */
export async function merge({ tenure, commit, base, isOverride }: Approved): Promise<void> {
  const { sprint, lease } = tenure;
  const { run } = sprint;
  const { task, builder, reviewer } = lease;
  const subject = `lease(${task.id}): merged from ${nameOf(builder)}, reviewed by ${nameOf(reviewer as Player)}`;
  const overruling = isOverride
    ? [`The operator had ${task.id} merged although its reviewer refused it.`]
    : [];
  const key = nextKey(tenure, 'squash');

  const squashed = await run.step(key, async (world): Promise<Landing> => {
    await requireIntegrationBranch(sprint, world);
    for (const text of overruling) world.warn(text);
    const landed = await world.land({
      base,
      commit,
      message: [subject, task.title, ...overruling].join('\n\n'),
      id: `${run.id}/${key}`,
      includes: (path) => isWork(sprint, path),
      branch: sprint.branches.integration.branch,
    });
    if (landed.commit) return { commit: landed.commit };
    if (landed.refusal) return { refusedBy: landed.refusal.command };
    return landed.conflicts.length > 0 ? { conflicts: landed.conflicts } : {};
  });
  if (!squashed.commit) {
    await move(tenure, 'escalate', whyNotMerged(squashed));
    await noteUnmerged(tenure);
    return;
  }
  sprint.branches.own.push(squashed.commit);
  sprint.branches.integration.tip = squashed.commit;
  sprint.isOverridden ||= isOverride;
  amend(tenure, { mergeCommit: squashed.commit });
  await move(tenure, 'merge');
}

function whyNotMerged({ conflicts, refusedBy }: Landing): string {
  if (conflicts) return `merge conflict in ${prose.listed(conflicts)}`;
  return refusedBy ? `${refusedBy} refused its files` : 'nothing to merge';
}
