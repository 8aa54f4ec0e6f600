import { prose } from 'enbanc';
import type { Mailbox } from '../mailbox/folder.ts';
import { parsePlan, planFaults } from '../mailbox/plan.ts';
import { describeProblem } from '../mailbox/problem.ts';
import { isCodeChanging } from '../rules/paths.ts';
import { isAtHome } from '../rules/waves.ts';
import { type PlannedAt, sliceHistories } from './slice-commits.ts';

export interface CommitGate {
  slices: { id: string; repo: string; code_changing: boolean; commits: string[] }[];
  /** The code-changing slices that have no commit. */
  missing: string[];
  /** Why the gate could not be run. */
  errors: string[];
}

/** Every slice that changes code needs a commit of its own, whatever its status says. */
export async function commitGate(
  mailbox: Mailbox,
  { only, plannedAt }: { only?: string; plannedAt?: PlannedAt } = {},
): Promise<CommitGate> {
  const plan = parsePlan(mailbox.read('PLAN.md'));
  if (!plan.slices) return { slices: [], missing: [], errors: planFaults(plan).map(describeProblem) };
  const wanted = plan.slices.filter(({ id }) => only === undefined || id === only.trim().toLowerCase());
  if (only !== undefined && wanted.length === 0) {
    const advice = prose.suggestion(
      only,
      plan.slices.map(({ id }) => id),
    );
    return { slices: [], missing: [], errors: [`PLAN.md has no slice "${only}". ${advice}`] };
  }
  const { histories, mailboxPath } = await sliceHistories(mailbox, wanted, plannedAt);
  const slices = histories.map(({ slice, commits }) => ({
    id: slice.id,
    repo: slice.repo,
    code_changing: isCodeChanging(slice, mailboxPath),
    commits,
  }));
  const missing = slices.filter(({ code_changing, commits }) => code_changing && commits.length === 0);
  return { slices, missing: missing.map(({ id }) => id), errors: [] };
}

/** Why the gate does not pass. Empty when it does. */
export function breachesOf({ missing, errors }: CommitGate): string[] {
  return [...errors, ...missing.map((id) => `slice ${id} has no commit that starts "slice(${id}): "`)];
}

/** Whether some slice declares a product file of this repository. */
export function expectsCode({ slices }: CommitGate): boolean {
  return slices.some((slice) => slice.code_changing && isAtHome(slice));
}

export function committedSlices({ slices }: CommitGate): string[] {
  return slices.filter(({ commits }) => commits.length > 0).map(({ id }) => id);
}
