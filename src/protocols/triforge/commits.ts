import type { World } from '../../engine/world.ts';
import { commitPaths } from '../../workspace/commits.ts';
import { differingPaths, trackedAmong, untrackedPaths } from '../../workspace/integration/differences.ts';
import { guardIntegrity, requireIntegrationBranch } from './integrity.ts';
import { isWork, type Sprint } from './sprint.ts';

/**
 * Commits on the integration branch what has changed in the checkout. `isThorough` does not take git's word that
 * nothing has: a flag in the index can hide an edit. A commit that `isForeign` is promoted only with approval.
 */
export async function commitCheckout(
  sprint: Sprint,
  key: string,
  message: string,
  { isThorough = false, isForeign = false } = {},
): Promise<void> {
  await guardIntegrity(sprint, key);
  const { run, branches } = sprint;
  const { commit, tip } = await run.step(key, async (world) => {
    const head = await requireIntegrationBranch(sprint, world);
    const isDone = head === branches.integration.tip && (await uncommittedWork(sprint, world)).length === 0;
    if (isDone && !isThorough) return { commit: null, tip: head };
    const includes = (path: string): boolean => isWork(sprint, path);
    const commit = await commitPaths(world.root, { message, id: `${run.id}/${key}`, includes });
    return { commit, tip: commit ?? head };
  });
  if (commit && !isForeign) branches.own.push(commit);
  branches.integration.tip = tip;
}

export async function uncommittedWork(sprint: Sprint, { root }: World): Promise<string[]> {
  return (await differingPaths(root, 'HEAD')).filter((path) => isWork(sprint, path));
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
