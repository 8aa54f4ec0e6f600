import { Queue } from '../../base/queue.ts';
import type { ChangedFile, Snapshot } from '../../engine/vocabulary.ts';
import { WorkspaceError } from '../error.ts';
import { Git } from '../git/git.ts';
import { intendToAdd } from '../git/index-entries.ts';
import { listUncommitted, type Uncommitted } from '../git/uncommitted.ts';
import { readReflog } from '../git/upstream.ts';
import { findSecretCopies, fingerprintSecrets } from '../ignored/secret-copies.ts';
import { type Ignored, surveyIgnored } from '../ignored/survey.ts';
import { anyOf, enclosing, repositoryPath } from '../paths.ts';
import { captureWhileListing } from './capture.ts';
import { listChanges, type PatchOptions, writePatch } from './changes.ts';
import { applyRestore, planRestore } from './restore.ts';
import { keepSnapshot } from './snapshots.ts';
import { findHuge, pathsOf, pinLocalEdits, REFLOG_MARK, readStart, type Start, writeStart } from './start.ts';
import type { Store } from './store.ts';
import {
  countLines,
  editTree,
  findTreeFiles,
  LINK_MODE,
  type Listing,
  listTree,
  readTreeFile,
  readTreeFiles,
  type TreeEdits,
  type TreeFile,
} from './trees.ts';
import { listWorkingFiles, type WorkingFiles } from './working-files.ts';

export type CheckoutOptions = {
  root: string;
  openStore(): Promise<Store>;
  /** Files, folders and patterns, from the root, that never count as a change. */
  exclude: string[];
};

/** One look at the working files. `files` are those that a snapshot reads. */
export type Look = WorkingFiles & {
  /** The user's own files that git does not ignore, or no longer does. */
  exposed: string[];
  /** Those of them that the index has, though they were ignored at the start. */
  staged: string[];
  /** Untracked files that have become too large to store. */
  huge: string[];
  /** Those, and the copies of ignored secrets. They count as ignored. */
  withheld: string[];
};

/** The working files of one folder, as snapshots. Its stash, HEAD and branches are never written. */
export class Checkout {
  readonly root: string;
  readonly #options: CheckoutOptions;
  readonly #exclude: string[];
  /** No snapshot may see half of a restore. */
  readonly #queue = new Queue();
  #store: Store | undefined;
  #start: Start | undefined;
  #lastLook: Look | undefined;
  #ignored: Promise<Ignored[]> | undefined;

  constructor(options: CheckoutOptions) {
    this.root = options.root;
    this.#options = options;
    this.#exclude = options.exclude.flatMap((path) => repositoryPath(path) ?? []);
  }

  /** Another checkout of the same project, such as a worktree, whose snapshots go to the same store. */
  at(root: string, exclude: string[] = this.#exclude): Checkout {
    return new Checkout({ root, exclude, openStore: () => this.store() });
  }

  async store(): Promise<Store> {
    this.#store ??= await this.#options.openStore();
    return this.#store;
  }

  /** Records which files are the user's own, beside any that an earlier record names. */
  async markStart(earlier: Start | null = null): Promise<WorkingFiles> {
    const [store, working] = await Promise.all([this.store(), listWorkingFiles(this.root, this.#exclude)]);
    const huge = findHuge(this.root, working.untracked);
    const ignored = await surveyIgnored(this.root, working.repositories, huge, this.#exclude);
    const known = [readStart(store.gitFolder), earlier].flatMap((start) => start?.ignored ?? []);
    const secrets = await fingerprintSecrets(this.root, ignored);
    this.#start = {
      ignored: [...new Set([...known, ...pathsOf(ignored)])],
      pinned: [],
      uncommitted: null,
      secrets,
    };

    const { paths, inSubmodules } = await this.#uncommittedIn(await this.#lookAt(working));
    const edited = new Set([...paths, ...inSubmodules]);
    const pinned = await pinLocalEdits(store, working, edited);
    for (const { path } of pinned) edited.delete(path);
    const { uncommitted, reflog } = earlier ?? {
      uncommitted: [...edited],
      reflog: await readReflog(new Git(this.root), REFLOG_MARK),
    };
    writeStart(store, { ...this.#start, pinned, uncommitted, reflog });
    this.#start = undefined;
    return working;
  }

  /** Marks the start, and takes the first snapshot. */
  async begin(label: string): Promise<Snapshot> {
    const working = await this.markStart();
    return this.#queue.run(async () =>
      keepSnapshot(await this.store(), await this.#capture([], working), label),
    );
  }

  /** A run folder of version 1 has no record of its start, and gets one of what is ignored now. */
  async start(): Promise<Start> {
    const store = await this.store();
    this.#start ??= readStart(store.gitFolder) ?? undefined;
    if (this.#start) return this.#start;
    const { repositories } = await listWorkingFiles(this.root, this.#exclude);
    const ignored = pathsOf(await surveyIgnored(this.root, repositories, [], this.#exclude));
    writeStart(store, { ignored, pinned: [], uncommitted: null });
    return this.start();
  }

  /** Whether snapshots never read a path: it is a record of the run's, or one of the user's own files. */
  async isLeftOut(): Promise<(path: string) => boolean> {
    const [isExcluded, ownFile] = [anyOf(this.#exclude), await this.#ownFiles()];
    return (path) => isExcluded(path) || ownFile(path) !== null;
  }

  async look(): Promise<Look> {
    return this.#lookAt(await listWorkingFiles(this.root, this.#exclude));
  }

  async #lookAt(working: WorkingFiles): Promise<Look> {
    const ownFile = await this.#ownFiles();
    const huge = findHuge(
      this.root,
      working.untracked.filter((path) => ownFile(path) === null),
    );
    const notInIndex = new Set([
      ...working.untracked,
      ...(await this.start()).pinned.map(({ path }) => path),
    ]);
    const exposed = working.files.filter((path) => ownFile(path) !== null);
    const copies = findSecretCopies(this.root, working, (await this.start()).secrets ?? []);
    const withheld = [...huge, ...copies.filter((path) => ownFile(path) === null)];
    const unread = new Set([...withheld, ...exposed]);
    this.#ignored = undefined;
    this.#lastLook = {
      ...working,
      files: unread.size === 0 ? working.files : working.files.filter((path) => !unread.has(path)),
      exposed: [...new Set(exposed.flatMap((path) => ownFile(path) ?? []))],
      staged: exposed.filter((path) => !notInIndex.has(path)),
      huge,
      withheld,
    };
    return this.#lastLook;
  }

  /** The look behind the latest snapshot. */
  async lastLook(): Promise<Look> {
    return this.#lastLook ?? this.look();
  }

  /** What snapshots leave out. It is surveyed once after each look, however many copies ask. */
  async ignored(): Promise<Ignored[]> {
    const { repositories, exposed, withheld } = await this.lastLook();
    this.#ignored ??= surveyIgnored(this.root, repositories, [...exposed, ...withheld], this.#exclude);
    return this.#ignored;
  }

  /** Where the files that snapshots read differ from HEAD. */
  async uncommitted(): Promise<Uncommitted> {
    return this.#uncommittedIn(await this.look());
  }

  async #uncommittedIn(look: Look): Promise<Uncommitted> {
    const isLeftOut = await this.isLeftOut();
    const isWork = (path: string): boolean => !isLeftOut(path) && !look.withheld.includes(path);
    const { paths, inSubmodules } = await listUncommitted(look, (await this.store()).scratch);
    return { paths: paths.filter(isWork), inSubmodules: inSubmodules.filter(isWork) };
  }

  /** Keeps the exact bytes of every file that is tracked or not ignored, but for the user's own. */
  snapshot(label: string, ignoredToo: string[] = []): Promise<Snapshot> {
    return this.#queue.run(async () =>
      keepSnapshot(await this.store(), await this.#capture(ignoredToo), label),
    );
  }

  /** The tree that a snapshot would have now. */
  currentTree(): Promise<string> {
    return this.#queue.run(() => this.#capture());
  }

  /**
   * Makes the working files those of a tree: all of them, or those in `only`.
   * Returns a snapshot of all that was there or in the way, and the paths that it changed.
   */
  restore(tree: string, only?: string[]): Promise<Snapshot & { paths: string[] }> {
    return this.#queue.run(async () => {
      const store = await this.store();
      const [isLeftOut, isAskedFor] = [await this.isLeftOut(), enclosing(only ?? [])];
      const includes = (path: string): boolean => (only ? isAskedFor(path) !== null : !isLeftOut(path));
      const present = await this.#capture();
      const plan = await planRestore(store, this.root, { present, tree, includes });
      const ownFileInTheWay = only ? undefined : plan.inTheWay.find(isLeftOut);
      if (ownFileInTheWay !== undefined) {
        throw new WorkspaceError(
          `Restoring would overwrite your own ${ownFileInTheWay}. Nothing was changed. Move it away, then try again.`,
        );
      }
      const replaced = await keepSnapshot(store, await this.#capture(plan.inTheWay), 'before-restore');
      await applyRestore(store, this.root, plan).catch((cause: Error) => {
        const comfort = `The files as they were are kept in the snapshot ${replaced.commit.slice(0, 12)}.`;
        throw new WorkspaceError(`Restoring stopped midway. ${comfort}\n${cause.message}`, { cause });
      });
      return { ...replaced, paths: [...new Set([...plan.inTheWay, ...plan.remove])].sort() };
    });
  }

  /**
   * Has git see those of a tree's files at these paths that are on disk and ignored, so that snapshots and commits hold them.
   * Work that comes from another folder may meet an ignore rule that it did not meet there. This writes the index.
   */
  async trackIfIgnored(tree: string, paths: string[]): Promise<void> {
    const [wanted, isLeftOut] = [await this.files(tree), await this.isLeftOut()];
    const unseen = async (): Promise<string[]> => {
      const seen = await this.files(await this.currentTree());
      return paths.filter((path) => wanted.has(path) && !seen.has(path) && !isLeftOut(path));
    };
    const hidden = await unseen();
    if (hidden.length === 0) return;
    await intendToAdd(new Git(this.root), hidden);
    const [lost] = await unseen();
    if (lost !== undefined)
      throw new WorkspaceError(`Git does not see ${lost} in ${this.root}. Change the rule that ignores it.`);
  }

  async changes(fromTree: string, toTree: string): Promise<ChangedFile[]> {
    return listChanges((await this.store()).git, fromTree, toTree);
  }

  async diff(fromTree: string, toTree: string, options?: PatchOptions): Promise<string> {
    return writePatch((await this.store()).git, fromTree, toTree, options);
  }

  async files(tree: string): Promise<Listing['files']> {
    return (await listTree((await this.store()).git, tree)).files;
  }

  /** A tree with some files replaced: by a file of another tree, by a text, or by nothing. */
  async withFiles(tree: string, files: Map<string, TreeFile | string | null>): Promise<string> {
    const store = await this.store();
    const present = await this.files(tree);
    const edits: TreeEdits = new Map();
    for (const [path, file] of files) {
      if (typeof file !== 'string') edits.set(path, file);
      else {
        const object = await store.git.text(['hash-object', '-w', '--stdin'], { input: file });
        edits.set(path, { path, object, mode: present.get(path)?.mode === '100755' ? '100755' : '100644' });
      }
    }
    return editTree(store, tree, edits);
  }

  async readFile(tree: string, path: string): Promise<string | null> {
    return (await readTreeFile((await this.store()).git, tree, path))?.toString() ?? null;
  }

  /** Contents by path, for those of the paths that the tree has. */
  async readFiles(tree: string, paths: string[]): Promise<Map<string, string>> {
    const files = await this.files(tree);
    const wanted = paths.flatMap((path) => files.get(path) ?? []);
    return readTreeFiles((await this.store()).git, wanted);
  }

  /** The same for a few paths, without listing the whole tree. Links are left out. */
  async readPlainFiles(tree: string, paths: string[]): Promise<Map<string, string>> {
    const { git } = await this.store();
    const files = await findTreeFiles(git, tree, paths);
    return readTreeFiles(
      git,
      files.filter(({ mode }) => mode !== LINK_MODE),
    );
  }

  async lineCount(tree: string, path: string): Promise<number | null> {
    const content = await readTreeFile((await this.store()).git, tree, path);
    return content === null ? null : countLines(content);
  }

  async #ownFiles(): Promise<(path: string) => string | null> {
    const { ignored, pinned } = await this.start();
    return enclosing([...ignored, ...pinned.map(({ path }) => path)]);
  }

  async #capture(extraPaths: string[] = [], listed?: WorkingFiles): Promise<string> {
    const name = [this.root, ...this.#exclude].join('\0');
    return captureWhileListing(await this.store(), this.root, name, async () => {
      const { files, huge } = await (listed ? this.#lookAt(listed) : this.look());
      const pinned = (await this.start()).pinned.filter(({ path }) => !extraPaths.includes(path));
      const toRead = extraPaths.length === 0 ? files : [...new Set([...files, ...extraPaths])];
      return { files: toRead, pinned, unread: huge };
    });
  }
}
