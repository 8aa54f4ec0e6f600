import { counted, listed } from '../../engine/quantities.ts';
import type { RunState } from '../../engine/state.ts';
import type { Git } from '../../workspace/git.ts';
import { anyOf } from '../../workspace/paths.ts';
import { findCommit } from '../../workspace/worktree/commits.ts';
import type { UserHistory } from '../../workspace/worktree/user-history.ts';
import { gitCommand, type Item, type Removable } from './item.ts';

type SnapshotRef = { ref: string; commit: string; tree: string };

/** A run's snapshots go together or stay together: a rewind to any of them needs the base. */
export async function surveySnapshots(git: Git, history: UserHistory, state: RunState): Promise<Item[]> {
  const where = prefixOf(state.id);
  const snapshots = await listSnapshots(git, state.id);
  if (snapshots.length === 0) return [];
  const base = snapshots.find(({ commit }) => commit === state.base?.commit);
  const onePerTree = new Map(snapshots.map((snapshot) => [snapshot.tree, snapshot]));

  // A builder's worktree starts with a copy of the protocol's own files.
  const isRecord = anyOf(state.plan.recordPaths);
  const precious: string[] = [];
  const paths = new Set<string>();
  for (const { ref, commit } of onePerTree.values()) {
    const lacking = (await history.lacks(commit, base?.commit ?? commit)).filter((path) => !isRecord(path));
    if (lacking.length > 0) precious.push(ref);
    for (const path of lacking) paths.add(path);
  }
  if (precious.length === 0) return [removable(git, where, snapshots)];

  const show = (await findCommit(git, 'HEAD')) === null ? ['show'] : ['diff', 'HEAD'];
  const list = gitCommand(git.folder, 'for-each-ref', '--format=delete %(refname)', where);
  return [
    {
      kind: 'snapshots',
      where,
      reason: `work that none of your branches has is in ${counted(precious.length, 'snapshot')}: ${listed([...paths])}`,
      look: precious.map((ref) => gitCommand(git.folder, ...show, ref)),
      drop: `${list} | ${gitCommand(git.folder, 'update-ref', '--stdin')}`,
    },
  ];
}

export async function listSnapshots(git: Git, run: string): Promise<SnapshotRef[]> {
  const listing = await git.text([
    'for-each-ref',
    '--format=%(refname) %(objectname) %(tree)',
    prefixOf(run),
  ]);
  return listing
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [ref = '', commit = '', tree = ''] = line.split(' ');
      return { ref, commit, tree };
    });
}

function removable(git: Git, where: string, snapshots: SnapshotRef[]): Removable {
  return {
    kind: 'snapshots',
    where,
    async measure() {
      const commits = snapshots.map(({ commit }) => commit);
      return Number(
        await git.text(['rev-list', '--disk-usage', '--objects', ...commits, '--not', '--branches']),
      );
    },
    async remove() {
      const input = snapshots.map(({ ref, commit }) => `delete ${ref} ${commit}\n`).join('');
      await git.text(['update-ref', '--stdin'], { input });
    },
  };
}

function prefixOf(run: string): string {
  return `refs/enbanc/${run}/`;
}
