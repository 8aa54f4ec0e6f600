import { type CheckResult, type Gate, type Run, repo, type StepWorld } from 'enbanc';
import { trackedAmong, untrackedPaths } from './git/files.ts';
import { guardIntegrity } from './integrity.ts';
import { isWork, type Sprint } from './sprint.ts';

/**
 * Commits on the integration branch what the sprint has changed in the checkout, and returns a hook's refusal.
 * Without a `gate` the commit is a checkpoint. One that `needsApproval` is not promoted unasked.
 */
export async function commitCheckout(
  round: Run,
  sprint: Sprint,
  message: string,
  { gate, needsApproval = false }: { gate?: Gate; needsApproval?: boolean } = {},
): Promise<CheckResult | null> {
  await guardIntegrity(round, sprint);
  const { integration, own } = sprint.branches;
  const { branch } = integration;
  const { commit, tip, refusal } = await round.step('commit', async (world) => {
    const made = await world.commit({ message, gate, branch, includes: (path) => isWork(sprint, path) });
    return { ...made, tip: made.commit ?? (await repo.tipOf(new repo.Git(world.root), branch)) };
  });
  if (commit && !needsApproval) own.push(commit);
  if (tip) integration.tip = tip;
  return refusal;
}

export async function uncommittedWork(sprint: Sprint, world: StepWorld): Promise<string[]> {
  return (await world.uncommitted()).work.filter((path) => isWork(sprint, path));
}

/**
 * Learns which untracked files the checks leave behind: those that the engine knows of, and any that have appeared
 * since `untrackedBefore` was listed.
 */
export async function noteCheckOutput(run: Run, sprint: Sprint, untrackedBefore?: string[]): Promise<void> {
  sprint.generated = await run.step('check-output', async (world) => {
    const tracked = await trackedAmong(world.root, world.checkOutput());
    const known = world.checkOutput().filter((path) => !tracked.includes(path));
    const appeared = untrackedBefore
      ? (await untrackedPaths(world.root)).filter((path) => !untrackedBefore.includes(path))
      : [];
    return [...new Set([...sprint.generated, ...known, ...appeared])];
  });
}
