import { randomBytes } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import type { ChangedFile, Snapshot } from '../engine/vocabulary.ts';
import { captureTree } from './capture.ts';
import { listChanges, type PatchOptions, writePatch } from './changes.ts';
import { WorkspaceError } from './error.ts';
import { Git } from './git.ts';
import { anyOf, destinationOf, repositoryPath } from './paths.ts';
import { Queue } from './queue.ts';
import { applyRestore, planRestore } from './restore.ts';
import { openStore, type Store } from './store.ts';
import { countLines, type Listing, listTree, readTreeFile, readTreeFiles } from './trees.ts';
import { listWorkingFiles } from './working-files.ts';

export type CheckoutOptions = {
  root: string;
  runId: string;
  /** A private folder for the index. */
  scratch: string;
  /** Files, folders and patterns, from the root, that never count as a change. */
  exclude: string[];
};

/** The user's working files, as snapshots. Their index, stash, HEAD and branches are never written. */
export class Checkout {
  readonly #options: CheckoutOptions;
  /** No snapshot may see half of a restore. */
  readonly #queue = new Queue();
  #store: Store | undefined;

  constructor(options: CheckoutOptions) {
    this.#options = options;
  }

  /** Keeps the exact bytes of every file that is tracked or not ignored, under `refs/enbanc/<run>/`. */
  snapshot(label: string): Promise<Snapshot> {
    return this.#queue.run(async () => this.#keep(await this.#capture(), label));
  }

  /** A commit of the repository's, which is kept from then on. */
  async snapshotOf(name: string): Promise<Snapshot> {
    const git = new Git(this.#options.root);
    const commit = await git.text(['rev-parse', '--verify', '--end-of-options', `${name}^{commit}`]);
    await git.text([
      'update-ref',
      `refs/enbanc/${refName(this.#options.runId)}/commit-${randomBytes(4).toString('hex')}`,
      commit,
    ]);
    return { commit, tree: await git.text(['rev-parse', `${commit}^{tree}`]) };
  }

  async withoutExcluded(paths: string[]): Promise<string[]> {
    const isExcluded = anyOf(await this.#excluded());
    return paths.filter((path) => !isExcluded(path));
  }

  /** The tree that a snapshot would have now. */
  currentTree(): Promise<string> {
    return this.#queue.run(() => this.#capture());
  }

  /** Makes the working files those of the target. Returns a snapshot of all that was there, or in the way. */
  restore(target: Snapshot): Promise<Snapshot> {
    return this.#queue.run(async () => {
      const store = await this.#open();
      const plan = await planRestore(store, await this.#capture(), target.tree, await this.#excluded());
      const replaced = await this.#keep(await this.#capture(plan.inTheWay), 'before-restore');
      await applyRestore(store, plan).catch((cause: Error) => {
        const comfort = `The files as they were are kept in commit ${replaced.commit}.`;
        throw new WorkspaceError(`Restoring stopped midway. ${comfort}\n${cause.message}`, { cause });
      });
      return replaced;
    });
  }

  async changes(fromTree: string, toTree: string): Promise<ChangedFile[]> {
    const { git } = await this.#open();
    return listChanges(git, fromTree, toTree);
  }

  async diff(fromTree: string, toTree: string, options?: PatchOptions): Promise<string> {
    const { git } = await this.#open();
    return writePatch(git, fromTree, toTree, options);
  }

  async files(tree: string): Promise<Listing['files']> {
    const { git } = await this.#open();
    const { files } = await listTree(git, tree);
    return files;
  }

  async readFile(tree: string, path: string): Promise<string | null> {
    const { git } = await this.#open();
    const content = await readTreeFile(git, tree, path);
    return content?.toString() ?? null;
  }

  /** Contents by path, for those of the paths that the tree has. */
  async readFiles(tree: string, paths: string[]): Promise<Map<string, string>> {
    const { git } = await this.#open();
    const { files } = await listTree(git, tree);
    const wanted = paths.flatMap((path) => files.get(path) ?? []);
    return readTreeFiles(git, wanted);
  }

  async lineCount(tree: string, path: string): Promise<number | null> {
    const { git } = await this.#open();
    const content = await readTreeFile(git, tree, path);
    return content === null ? null : countLines(content);
  }

  async #open(): Promise<Store> {
    this.#store ??= await openStore(this.#options.root, this.#options.scratch);
    return this.#store;
  }

  async #excluded(): Promise<string[]> {
    const { root, scratch, exclude } = this.#options;
    const ownFolder = relative(await realpath(root), await destinationOf(resolve(scratch)));
    return [...exclude, ownFolder].flatMap((path) => repositoryPath(path) ?? []);
  }

  async #capture(extraPaths: string[] = []): Promise<string> {
    const store = await this.#open();
    const { files } = await listWorkingFiles(store, await this.#excluded());
    return captureTree(store, [...files, ...extraPaths]);
  }

  async #keep(tree: string, label: string): Promise<Snapshot> {
    const { root, runId } = this.#options;
    const { git } = await this.#open();
    const commit = await git.text(['commit-tree', '-m', `Enbanc snapshot: ${label} of ${runId}`, tree]);
    // Every ref is new, so none is ever moved, and no lock that a kill left behind is ever met.
    const ref = `refs/enbanc/${refName(runId)}/${refName(label)}-${randomBytes(4).toString('hex')}`;
    await new Git(root).text(['update-ref', ref, commit, '']);
    return { tree, commit };
  }
}

function refName(text: string): string {
  return text.replaceAll(/[^\p{L}\p{N}_-]/gu, '-');
}
