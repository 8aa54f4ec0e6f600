import { readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { isFileOrLink, statsAt } from '../folders.ts';
import { Git } from '../git/git.ts';
import { findCommit } from '../git/history.ts';
import { onDisk } from '../git/path-bytes.ts';
import { isBinaryName } from '../ignored/kinds.ts';
import { isWithin } from '../paths.ts';
import { changedPaths } from '../snapshots/changes.ts';
import type { Checkout } from '../snapshots/checkout.ts';
import type { Store } from '../snapshots/store.ts';
import { LINK_MODE, listTree, type TreeFile } from '../snapshots/trees.ts';
import type { NestedRepository } from '../snapshots/working-files.ts';
import type { UserHistory } from './user-history.ts';

/** Filtering a file starts two processes. A search that falls short only keeps more. */
const MOST_FILTERED = 500;

/** Tells which files of a snapshot the user has committed, through whatever filters their repository has. */
export class SavedFiles {
  readonly #store: Store;
  readonly #history: UserHistory;
  readonly #repositories: NestedRepository[];
  readonly #answers = new Map<string, boolean>();

  constructor(store: Store, history: UserHistory, repositories: NestedRepository[]) {
    this.#store = store;
    this.#history = history;
    this.#repositories = repositories.filter(({ folder, isSubmodule }) => folder === '' || isSubmodule);
  }

  /** The paths at which `tree` differs from a committed one, and holds what no branch has had. */
  async unsaved(committed: string, tree: string, includes: (path: string) => boolean): Promise<string[]> {
    const { git } = this.#store;
    const changed = (await changedPaths(git, committed, tree)).filter(includes);
    const { files } = await listTree(git, tree);
    const unsaved: string[] = [];
    for (const path of changed) {
      const file = files.get(path) ?? null;
      const key = `${file?.mode} ${file?.object} ${path}`;
      const isSaved =
        this.#history.has(path, file) || (this.#answers.get(key) ?? (await this.#isSaved(path, file)));
      if (!this.#history.has(path, file)) this.#answers.set(key, isSaved);
      if (!isSaved) unsaved.push(path);
    }
    return unsaved;
  }

  async #isSaved(path: string, file: TreeFile | null): Promise<boolean> {
    const repository = this.#repositories.findLast(({ folder }) => folder === '' || isWithin(path, folder));
    if (!repository || this.#answers.size > MOST_FILTERED) return false;
    const { folder, git } = repository;
    const name = folder === '' ? path : path.slice(folder.length + 1);
    const object = file && (await this.#filtered(git, name, file));
    if (folder === '')
      return file !== null && object !== null && this.#history.has(path, { ...file, object });
    const { ok, output } = await git.attempt(['rev-parse', '--quiet', '--verify', `HEAD:${name}`]);
    return (ok ? output.toString().trim() : null) === object;
  }

  async #filtered(git: Git, name: string, { mode, object }: TreeFile): Promise<string> {
    const input = await this.#store.git.bytes(['cat-file', 'blob', object]);
    return git.text(['hash-object', '--stdin', mode === LINK_MODE ? '--no-filters' : `--path=${name}`], {
      input,
    });
  }
}

/**
 * Work in a worktree that no commit of it can hold: repositories nested in it, commits and files of submodules,
 * and ignored files written since `sinceMs`, unless the user's checkout has the same.
 */
export async function listUncommittable(
  worktree: Checkout,
  origin: string,
  sinceMs: number,
): Promise<string[]> {
  const { inSubmodules } = await worktree.uncommitted();
  const found: string[] = [];
  for (const { folder, git, isSubmodule } of (await worktree.lastLook()).repositories.slice(1)) {
    const head = isSubmodule && statsAt(origin, `${folder}/.git`) ? await findCommit(git, 'HEAD') : null;
    if (!head || !(await findCommit(new Git(join(origin, folder)), head))) found.push(`${folder}/.git`);
  }
  const written = (await worktree.ignored())
    .filter(({ kind }) => kind === 'other')
    .flatMap(({ files }) =>
      [...files].filter(([path, { ctimeMs }]) => ctimeMs > sinceMs && !isBinaryName(path)),
    );
  for (const path of [...inSubmodules, ...written.map(([path]) => path)]) {
    if (!(await isSameFile(worktree.root, origin, path))) found.push(path);
  }
  return found;
}

async function isSameFile(root: string, origin: string, path: string): Promise<boolean> {
  const read = async (folder: string): Promise<Buffer | null> => {
    const stats = statsAt(folder, path);
    if (!isFileOrLink(stats)) return null;
    return stats?.isSymbolicLink()
      ? readlink(onDisk(folder, path), 'buffer')
      : readFile(onDisk(folder, path));
  };
  if (statsAt(root, path)?.size !== statsAt(origin, path)?.size) return false;
  const [ours, theirs] = [await read(root), await read(origin)];
  return ours === null || theirs === null ? ours === theirs : ours.equals(theirs);
}
