import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { shellWord } from '../../base/shell-word.ts';
import type { Plan } from '../../engine/plan.ts';
import type { RunState } from '../../engine/state/state.ts';
import { Git } from '../../workspace/git/git.ts';
import { findCommit, treeOf } from '../../workspace/git/history.ts';
import { listSnapshots } from '../../workspace/snapshots/snapshots.ts';
import { otherRunIn } from '../catalog.ts';
import { openCheckout } from '../checkout.ts';
import type { RunRecords } from '../records.ts';
import { gitCommand, type Item, removableFolder } from './item.ts';

export function isDemo({ scripted, repository }: Plan): boolean {
  return scripted && basename(repository.mainCheckout).startsWith('enbanc-demo-');
}

/** A demo's folders. What its scripts wrote is nobody's work, but someone may have carried on there. */
export async function surveySample(records: RunRecords, state: RunState): Promise<Item[]> {
  const sideFolder = records.sideWorktrees;
  const { mainCheckout: sample, root } = state.plan.repository;
  // A worktree goes first, since it cannot be checked without the sample.
  const folders = [...new Set([root, sample])].filter((folder) => existsSync(folder));
  const reason = await findOwnWork(records, state, folders);
  if (reason === null) {
    const builders = existsSync(sideFolder) && readdirSync(sideFolder).length > 0 ? [sideFolder] : [];
    return [...builders, ...folders].map((folder) =>
      removableFolder(folder === sample ? 'sample' : 'worktree', folder),
    );
  }
  const look = folders.map((folder) => gitCommand(folder, 'status'));
  return [
    { kind: 'sample', where: sample, reason, look, drop: `rm -rf ${folders.map(shellWord).join(' ')}` },
  ];
}

async function findOwnWork(
  records: RunRecords,
  { id, plan }: RunState,
  folders: string[],
): Promise<string | null> {
  if (folders.length === 0) return null;
  const git = new Git(plan.repository.mainCheckout);
  if (!existsSync(join(git.folder, '.git'))) return 'its repository is gone, so its files cannot be checked';
  const notTheRuns = ['--invert-grep', '--fixed-strings', `--grep=Enbanc-Step: ${id}/`];
  const commits = await git.text([
    'rev-list',
    '--count',
    ...notTheRuns,
    '--exclude=enbanc/*',
    '--branches',
    'HEAD',
  ]);
  if (commits !== '1' || (await findCommit(git, 'refs/stash'))) {
    return 'it has commits that the demo did not make';
  }

  const checkout = openCheckout(records, plan);
  const store = await checkout.store();
  const trees = await Promise.all(
    listSnapshots(store.gitFolder).map(({ commit }) => treeOf(store.git, commit)),
  );
  trees.push(await git.text(['rev-parse', 'HEAD^{tree}']));
  for (const folder of folders) {
    const other = otherRunIn(folder, id);
    if (other) return `the run ${other} was started in it`;
    if (!trees.includes(await checkout.at(folder).currentTree()))
      return 'its files have changed since the demo';
  }
  return null;
}
