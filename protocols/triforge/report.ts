import { prose, repo } from 'enbanc';
import { issueRows, mergedRows } from './ops/rows.ts';
import type { Promotion } from './phases/promotion.ts';
import { describeContradiction } from './rules/convergence.ts';
import { openIds, type Sprint } from './sprint.ts';

/** What the operator is told when a sprint ends. */
export function sprintReport(sprint: Sprint, promotion: Promotion): string {
  const cycle = sprint.cycles.at(-1);
  const sections = {
    Merged: mergedRows(sprint),
    'Not merged': openIds(sprint).join(', '),
    'Work that was set aside': prose.bullets(sprint.unmerged.map(keptWork).sort()),
    'Findings that remain': issueRows(cycle?.issues ?? []),
    Contradictions: prose.bullets(cycle?.contradictions.map(describeContradiction) ?? []),
  };
  const filled = Object.entries(sections).flatMap(([title, text]) => (text ? `## ${title}\n\n${text}` : []));
  return ['# Sprint report', whereabouts(sprint, promotion), ...filled].join('\n\n');
}

export function keptWork({ id, reason, kept }: Sprint['unmerged'][number]): string {
  // A journal of version 1 names a ref in the user's repository.
  const recovery = kept.startsWith('refs/')
    ? `git restore --source=${kept} -- PATH`
    : repo.recoveryCommand({ commit: kept });
  return `Work on ${id} was set aside (${reason}). To get a file of it: ${recovery}`;
}

function whereabouts(
  { branches, settings }: Sprint,
  { target, hasMerged, hasCheckoutMoved }: Promotion,
): string {
  const { integration, origin, start } = branches;
  if (target === null) {
    const back = origin ? `git switch ${origin}` : `git switch --detach ${start.slice(0, 12)}`;
    const checkout = settings.promotes ? ` The checkout is on it too; \`${back}\` goes back.` : '';
    return `Nothing was promoted: the work is on the branch ${integration.branch}.${checkout}`;
  }
  const merged = ` It was merged with what ${target} had gained. You approved that merge, and no reviewer saw it.`;
  const stayed = ` The checkout is still on ${integration.branch}.`;
  return `The work was promoted to ${target}.${hasMerged ? merged : ''}${hasCheckoutMoved ? '' : stayed}`;
}
