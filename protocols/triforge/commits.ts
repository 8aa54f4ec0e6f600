import type { CheckResult, StepWorld } from 'enbanc';
import { trackedAmong, untrackedPaths } from './git/differences.ts';
import { guardIntegrity, requireIntegrationBranch } from './integrity.ts';
import { isWork, type Sprint } from './sprint.ts';

/**
 * Commits on the integration branch what the sprint has changed in the checkout, and returns a hook's refusal.
 * A commit that `isForeign` is promoted only with approval.
 */
export async function commitCheckout(
  sprint: Sprint,
  key: string,
  message: string,
  { isForeign = false } = {},
): Promise<CheckResult | null> {
  await guardIntegrity(sprint, key);
  const { run, branches } = sprint;
  const { commit, tip, refusal } = await run.step(key, async (world) => {
    const head = await requireIntegrationBranch(sprint, world);
    const includes = (path: string): boolean => isWork(sprint, path);
    const made = await world.commit({
      message,
      id: `${run.id}/${key}`,
      includes,
      branch: branches.integration.branch,
    });
    return { ...made, tip: made.commit ?? head };
  });
  if (commit && !isForeign) branches.own.push(commit);
  branches.integration.tip = tip;
  return refusal ?? null;
}

export async function uncommittedWork(sprint: Sprint, world: StepWorld): Promise<string[]> {
  return (await world.uncommitted()).work.filter((path) => isWork(sprint, path));
}

/** Learns which files the checks leave behind: those known to the engine, and any that `isOutput` picks. */
export async function noteCheckOutput(
  sprint: Sprint,
  key: string,
  isOutput: (path: string) => boolean = () => false,
): Promise<void> {
  sprint.generated = await sprint.run.step(key, async (world) => {
    const tracked = await trackedAmong(world.root, world.checkOutput());
    const known = world.checkOutput().filter((path) => !tracked.includes(path));
    const left = (await untrackedPaths(world.root)).filter(isOutput);
    return [...new Set([...sprint.generated, ...known, ...left])];
  });
}
