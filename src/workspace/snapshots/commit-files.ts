import { join } from 'node:path';
import { Git } from '../git/git.ts';
import { emptyTree, findCommit } from '../git/history.ts';
import { readIndex, SUBMODULE_MODE, stageFiles, updateIndex } from '../git/index-entries.ts';
import { joinRecords } from '../git/path-bytes.ts';
import { copyUsersIndex, onIndex } from '../git/uncommitted.ts';
import { childPath, enclosing, isWithin } from '../paths.ts';
import { inFolder, type Store, withIndex, withScratchFolder } from './store.ts';

/** A snapshot whose relation to the user's history is known. */
export type Anchor = {
  tree: string;
  head: string | null;
  /** The paths at which it differs from `head`. */
  uncommitted: string[];
};

type Job = { git: Git; folder: string; from: string | null; to: string | null; paths: string[] };

/**
 * The tree that a snapshot would have if the commit were checked out: with converted line endings, LFS content and
 * the files of submodules. Only what differs from the anchor goes through git's filters.
 */
export function treeOfCommit(
  store: Store,
  user: Git,
  anchor: Anchor,
  commit: string | null,
  isLeftOut: (path: string) => boolean,
): Promise<string> {
  return withScratchFolder(store, async (scratch) => {
    const files = join(scratch, 'files');
    const replaced: string[] = [];
    const written: string[] = [];

    async function writeDifferences({ git, folder, from, to, paths }: Job): Promise<void> {
      const index = onIndex(git, join(scratch, 'index')).withSettings('core.sparseCheckout=false');
      const target = to ?? (await emptyTree(git));
      const changes = await listRawChanges(git, from ?? (await emptyTree(git)), target);
      const [entries, usersEntries] = await Promise.all([
        index.text(['read-tree', target]).then(() => readIndex(index)),
        readIndex(git),
      ]);
      const sparse = new Set(usersEntries.filter((entry) => entry.isLeftOut).map(({ path }) => path));
      const submodules = entries.filter(({ isSubmodule }) => isSubmodule);
      const submoduleOf = enclosing(submodules.map(({ path }) => path));
      const own = [...changes.keys(), ...paths].filter(
        (path) => submoduleOf(path) === null && !sparse.has(path) && !isLeftOut(childPath(folder, path)),
      );
      const wanted = new Set(own);
      const present = entries.map(({ path }) => path).filter((path) => wanted.has(path));
      const checkOut = ['checkout-index', `--prefix=${join(files, folder)}/`, '-z', '--stdin'];
      if (present.length > 0) await index.text(checkOut, { input: joinRecords(present) });
      for (const path of wanted) replaced.push(childPath(folder, path));
      for (const path of present) written.push(childPath(folder, path));

      for (const { path, object } of submodules) {
        const inside = paths.filter((each) => each !== path && isWithin(each, path));
        const hasMoved = paths.includes(path);
        if (!changes.has(path) && !hasMoved && inside.length === 0) continue;
        const place = join(git.folder, path);
        const inner = new Git(place, { GIT_DIR: join(place, '.git') });
        const recorded = changes.has(path) ? (changes.get(path) ?? null) : object;
        await writeDifferences({
          git: inner,
          folder: childPath(folder, path),
          // The anchor has the files of the commit that is checked out there.
          from: hasMoved ? await findCommit(inner, 'HEAD').catch(() => recorded) : recorded,
          to: object,
          paths: inside.map((each) => each.slice(path.length + 1)),
          // A submodule that is not checked out, or lacks the commit, keeps the files that it has.
        }).catch(() => {});
      }
    }

    await writeDifferences({
      git: user,
      folder: '',
      from: anchor.head,
      to: commit,
      paths: anchor.uncommitted,
    });
    if (replaced.length === 0) return anchor.tree;
    return withIndex(store, async (git) => {
      await git.text(['read-tree', anchor.tree]);
      await updateIndex(inFolder(git, scratch), replaced, '--force-remove');
      await stageFiles(inFolder(git, files), written);
      return git.text(['write-tree']);
    });
  });
}

/** Runs a job on the tree that the user's index holds. Its objects go to a scratch folder, and not to their repository. */
export function withIndexTree<Result>(
  store: Store,
  root: string,
  job: (git: Git, tree: string) => Promise<Result>,
): Promise<Result> {
  return withScratchFolder(store, async (folder) => {
    const user = new Git(root);
    const objects = await user.path('objects');
    const git = user.with({
      GIT_OBJECT_DIRECTORY: folder,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects),
    });
    const index = join(folder, 'index');
    await copyUsersIndex(user, index);
    return job(git, await onIndex(git, index).text(['write-tree']));
  });
}

/** The changed paths, each with its earlier commit if it was a submodule. */
async function listRawChanges(git: Git, from: string, to: string): Promise<Map<string, string | null>> {
  const options = ['-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none'];
  const records = await git.records(['diff-tree', ...options, from, to]);
  const changes = new Map<string, string | null>();
  for (let place = 0; place < records.length; place += 2) {
    const [oldMode, , oldObject = ''] = (records[place] ?? '').slice(1).split(' ');
    changes.set(records[place + 1] ?? '', oldMode === SUBMODULE_MODE ? oldObject : null);
  }
  return changes;
}
