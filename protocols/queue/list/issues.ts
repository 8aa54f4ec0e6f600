import { prose, repo, UsageError } from 'enbanc';
import { describeCycle, findCycle } from './cycle.ts';
import type { Item } from './item.ts';

/** The open issues with that label in the checkout's repository on GitHub, oldest first. */
export async function readIssues(root: string, label: string): Promise<Item[]> {
  const issues = await repo.listIssues(root, label);
  const ids = new Map(issues.map(({ number }) => [`#${number}`, `${number}`]));
  const items = issues.map(({ number, title, body, blockers }) => ({
    id: `${number}`,
    text: prose.oneLine(title) || `Issue #${number}`,
    detail: body,
    line: null,
    needs: blockers.flatMap((blocker) => ids.get(blocker) ?? []),
    after: [],
    blockedOutside: blockers.filter((blocker) => !ids.has(blocker)),
  }));
  const cycle = findCycle(items);
  if (cycle.length === 0) return items;
  throw new UsageError(`Issue ${describeCycle(cycle)}. Remove one of these "blocked by" links on GitHub.`);
}
