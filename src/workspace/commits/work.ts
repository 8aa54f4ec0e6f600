import { join } from 'node:path';
import { stageFromStore } from '../copies/stage-change.ts';
import { Git } from '../git/git.ts';
import { findCommit } from '../git/history.ts';
import { stageFiles, updateIndex } from '../git/index-entries.ts';
import { copyUsersIndex, onIndex } from '../git/uncommitted.ts';
import type { Checkout } from '../snapshots/checkout.ts';
import { isSame, mergeFile, type Version } from '../snapshots/merge.ts';
import { withScratchFolder } from '../snapshots/store.ts';
import type { TreeFile } from '../snapshots/trees.ts';

/** Changes of the operator's: those from one tree to another, at these paths. */
export type OperatorEdit = { before: string; after: string; paths: string[] };

export type WorkSource = {
  checkout: Checkout;
  /** The oldest first. */
  operatorEdits: OperatorEdit[];
  /** The snapshot's tree that a commit would have. */
  treeOfCommit(commit: string | null): Promise<string>;
};

/** The uncommitted changes of a checkout, told apart by whose they are. */
export type Work = {
  /** The run's own, to commit as they are on disk. */
  whole: string[];
  /** Files that both have changed, less the operator's lines. */
  parts: TreeFile[];
  /** Where the operator's changes stay uncommitted. */
  operators: string[];
  /** The run's change lies in or beside the operator's lines, so neither can be committed without the other. */
  entangled: string[];
  /** The run's changes inside submodules, which no commit of this repository can hold. */
  inSubmodules: string[];
};

export async function findWork(source: WorkSource, includes: (path: string) => boolean): Promise<Work> {
  const { checkout, operatorEdits } = source;
  const uncommitted = await checkout.uncommitted();
  const inSubmodules = new Set(uncommitted.inSubmodules);
  const work: Work = { whole: [], parts: [], operators: [], entangled: [], inSubmodules: [] };
  const edits = operatorEdits.map((edit) => ({ ...edit, paths: new Set(edit.paths) })).toReversed();
  let subtract: Awaited<ReturnType<typeof subtraction>> | undefined;

  for (const path of [...uncommitted.paths, ...inSubmodules].filter(includes)) {
    const own = edits.filter(({ paths }) => paths.has(path));
    subtract ??= own.length > 0 ? await subtraction(source) : undefined;
    const rest = own.length > 0 && subtract ? await subtract(path, own) : 'whole';
    if (rest === 'nothing') work.operators.push(path);
    else if (inSubmodules.has(path)) work.inSubmodules.push(path);
    else if (rest === 'whole' || rest === 'entangled') work[rest].push(path);
    else {
      work.parts.push(rest);
      work.operators.push(path);
    }
  }
  return work;
}

/** Runs a job on an index that holds HEAD and the work, through the repository's filters, or just what the user has staged. */
export async function withWorkStaged<Result>(
  checkout: Checkout,
  work: Pick<Work, 'whole' | 'parts'> | 'index',
  job: (git: Git, index: string) => Promise<Result>,
): Promise<Result> {
  const store = await checkout.store();
  return withScratchFolder(store, async (folder) => {
    const index = join(folder, 'index');
    const user = new Git(checkout.root);
    const git = onIndex(user, index);
    const head = await findCommit(git, 'HEAD');
    // Starting from the user's index keeps what it knows of the files, and of a sparse checkout.
    await copyUsersIndex(user, index);
    if (work === 'index') return job(git, index);
    const { whole, parts } = work;
    await git.text(head === null ? ['read-tree', '--empty'] : ['read-tree', '--reset', head]);
    const { files, repositories } = await checkout.lastLook();
    const present = new Set([...files, ...repositories.map((each) => each.folder)]);
    // Taking a path out first drops any flag that would hide its edit.
    await updateIndex(git, whole, '--force-remove');
    await stageFiles(
      git,
      whole.filter((path) => present.has(path)),
    );
    await stageFromStore(store, git, parts);
    return job(git, index);
  });
}

/** Takes the operator's changes out of a file as it is now. Those that someone has committed since stay in. */
async function subtraction({ checkout, treeOfCommit }: WorkSource) {
  const store = await checkout.store();
  const listings = new Map<string, ReadonlyMap<string, TreeFile>>();
  const versionIn = async (tree: string, path: string): Promise<Version> => {
    if (!listings.has(tree)) listings.set(tree, await checkout.files(tree));
    return listings.get(tree)?.get(path) ?? null;
  };
  const presentTree = await checkout.currentTree();
  const headTree = await treeOfCommit(await findCommit(new Git(checkout.root), 'HEAD'));

  return async (
    path: string,
    edits: Pick<OperatorEdit, 'before' | 'after'>[],
  ): Promise<TreeFile | 'whole' | 'nothing' | 'entangled'> => {
    const [present, committed] = [await versionIn(presentTree, path), await versionIn(headTree, path)];
    let rest = present;
    for (const edit of edits) {
      const [before, after] = [await versionIn(edit.before, path), await versionIn(edit.after, path)];
      const withEdit = await mergeFile(store, { base: before, ours: committed, theirs: after });
      if (withEdit !== 'conflict' && isSame(withEdit, committed)) continue;
      const without = await mergeFile(store, { base: after, ours: rest, theirs: before });
      if (without === 'conflict') return rest === null ? 'whole' : 'entangled';
      rest = without;
    }
    if (isSame(rest, committed)) return 'nothing';
    return isSame(rest, present) ? 'whole' : (rest ?? 'nothing');
  };
}
