import { counted, listed } from '../../base/quantities.ts';
import { shellWord } from '../../base/shell-word.ts';
import { recoveryCommand } from '../../engine/recovery.ts';
import { treeOf } from '../../workspace/git/history.ts';
import { anyOf } from '../../workspace/paths.ts';
import { listRunRefs, listSnapshots, runRefs } from '../../workspace/snapshots/snapshots.ts';
import type { Holdings } from './holdings.ts';
import { gitCommand, type Item, removableFolder } from './item.ts';

/** Snapshots that Enbanc can make again from the user's commits. */
const DERIVED = ['committed', 'commit', 'upstream'];

/** A run's snapshots go together or stay together: a rewind to any of them needs the base. */
export async function surveySnapshots(holdings: Holdings): Promise<Item[]> {
  const { git, store, state, saved, committedTree, history } = holdings;
  const where = store.gitFolder;
  const snapshots = listSnapshots(where).filter(({ label }) => !DERIVED.includes(label));
  // A builder's own commits are kept by refs in the user's repository, and so are the snapshots of older runs.
  const refs = await listRunRefs(git, state.id);
  if (snapshots.length + refs.length === 0) return [];

  const isRecord = anyOf(state.plan.recordPaths);
  const inBase = await holdings.checkout.files(holdings.baseTree);
  const precious = new Map<string, { commit: string; paths: string[] }>();
  for (const { commit, label } of snapshots) {
    const tree = await treeOf(store.git, commit);
    const files = await holdings.checkout.files(tree);
    // A file that was missing at the start is no work, and a rescue holds only the files that were lost.
    const counts = (path: string): boolean =>
      !isRecord(path) && (files.has(path) || (label !== 'rescued' && inBase.has(path)));
    const paths = precious.has(tree) ? [] : await saved.unsaved(committedTree, tree, counts);
    if (paths.length > 0) precious.set(tree, { commit, paths });
  }
  const unmerged: string[] = [];
  for (const { ref, commit, hasParent } of refs) {
    if (hasParent && !(await history.hasHad(commit, isRecord))) unmerged.push(ref);
  }

  if (precious.size + unmerged.length === 0) {
    const folder = removableFolder('snapshots', where);
    const input = refs.map(({ ref, commit }) => `delete ${ref} ${commit}\n`).join('');
    return [{ ...folder, remove: () => git.text(['update-ref', '--stdin'], { input }).then(folder.remove) }];
  }
  const kept = [...precious.values()];
  const paths = [...new Set([...kept.flatMap((each) => each.paths), ...unmerged])];
  const show = ({ commit, paths }: (typeof kept)[number]): string =>
    `${gitCommand(where, 'diff', committedTree, commit)}  # ${recoveryCommand({ commit }, paths).replaceAll('\n', '?')}`;
  const listRefs = gitCommand(git.folder, 'for-each-ref', '--format=delete %(refname)', runRefs(state.id));
  const dropRefs =
    refs.length > 0 ? [`${listRefs} | ${gitCommand(git.folder, 'update-ref', '--stdin')}`] : [];
  return [
    {
      kind: 'snapshots',
      where,
      reason: `work that none of your branches has is in ${counted(precious.size + unmerged.length, 'snapshot')}: ${listed(paths)}`,
      look: [...kept.map(show), ...unmerged.map((ref) => gitCommand(git.folder, 'show', ref))],
      drop: [...dropRefs, `rm -rf ${shellWord(where)}`].join(' && '),
    },
  ];
}
