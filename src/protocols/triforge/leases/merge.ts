import { listed } from '../../../engine/quantities.ts';
import type { Player } from '../../../engine/vocabulary.ts';
import { squashOnto } from '../../../workspace/commits.ts';
import { requireIntegrationBranch } from '../integrity.ts';
import { nameOf } from '../rules/pairing.ts';
import { isWork } from '../sprint.ts';
import { type Approved, noteUnmerged } from './carry.ts';
import { amend, move, nextKey } from './tenure.ts';

/** Squashes the reviewed commit onto the integration branch. A conflict changes nothing, and goes to the lead. */
export async function merge({ tenure, commit, base, isOverride }: Approved): Promise<void> {
  const { sprint, lease } = tenure;
  const { run } = sprint;
  const { task, builder, reviewer } = lease;
  const subject = `lease(${task.id}): merged from ${nameOf(builder)}, reviewed by ${nameOf(reviewer as Player)}`;
  const overruling = isOverride
    ? [`The operator had ${task.id} merged although its reviewer refused it.`]
    : [];
  const key = nextKey(tenure, 'squash');

  const squashed = await run.step(key, async (world) => {
    await requireIntegrationBranch(sprint, world);
    for (const text of overruling) world.warn(text);
    return squashOnto(world.root, {
      base,
      commit,
      message: [subject, task.title, ...overruling].join('\n\n'),
      id: `${run.id}/${key}`,
      includes: (path) => isWork(sprint, path),
    });
  });
  if (!('commit' in squashed)) {
    const reason =
      'conflicts' in squashed ? `merge conflict in ${listed(squashed.conflicts)}` : 'nothing to merge';
    await move(tenure, 'escalate', reason);
    await noteUnmerged(tenure, base);
    return;
  }
  sprint.branches.own.push(squashed.commit);
  sprint.branches.integration.tip = squashed.commit;
  sprint.isOverridden ||= isOverride;
  amend(tenure, { mergeCommit: squashed.commit });
  await move(tenure, 'merge');
}
