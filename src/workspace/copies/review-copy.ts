import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { Queue } from '../../base/queue.ts';
import type { GitPosition, Snapshot } from '../../engine/vocabulary.ts';
import { missingFolder, WorkspaceError } from '../error.ts';
import { ensureFolder, removeFolder } from '../folders.ts';
import { Git } from '../git/git.ts';
import { treeOf } from '../git/history.ts';
import { destinationOf, enclosing, isWithin } from '../paths.ts';
import type { Checkout } from '../snapshots/checkout.ts';
import { backdateIndex } from '../snapshots/store.ts';
import { inspector } from '../snapshots/working-files.ts';
import { findAdded, findAltered } from './differences.ts';
import { writeIgnoreRules } from './ignore-rules.ts';
import { type Layout, layOut } from './layout.ts';
import type { Wishes } from './originals.ts';
import { type Blueprint, rebuild } from './rebuild.ts';
import { fillIndex, writeRepository } from './repository.ts';
import type { Places, Site } from './site.ts';
import { attachSubmodules, type Source, suppliesFrom } from './source.ts';
import { stageChange } from './stage-change.ts';
import { StatCache } from './stat-cache.ts';
import { revertSteeringFiles } from './steering-files.ts';

/** Git may compare the times of files by the second. */
const CLOCK_GRAIN_MS = 1000;
/** Git reads so many in the time that it takes to start. */
const FEW_FILES = 200;

/** What a change is compared with. */
export type Footing = {
  base: Pick<Snapshot, 'tree'>;
  /** Where the copy's repository stands, and the files of that commit. */
  position: Pick<GitPosition, 'head' | 'branch'>;
  committedTree: string;
};

export type ReviewCopyOptions = {
  checkout: Checkout;
  source(): Promise<Source>;
  /** Its own records go beside it, to `<path>.state`. */
  path: string;
  /** Null brings nothing ignored. */
  wishes: Wishes | null;
};

/** A throwaway repository in which a reviewer or a check may do anything. Calls on it run one at a time. */
export class ReviewCopy {
  readonly path: string;
  readonly #options: ReviewCopyOptions;
  readonly #queue = new Queue();
  readonly #statCache = new StatCache();
  /** The index of the copy's own HEAD, which takes long to fill. */
  #index: {
    head: string | null;
    bytes: Buffer;
    madeAtMs: number;
    isSettled: boolean;
    leftOut: string[];
  } | null = null;
  #replaced: string[] = [];
  #steering: { base: Pick<Snapshot, 'tree'>; paths: string[] } | null = null;

  constructor(options: ReviewCopyOptions) {
    this.path = resolve(options.path);
    this.#options = options;
  }

  /**
   * Whatever was there, HEAD is now the base, the files are the candidate, and the change is staged.
   * Returns the ignored paths of the checkout that the copy lacks.
   */
  prepare(
    candidate: Pick<Snapshot, 'tree'>,
    footing: () => Promise<Footing>,
    replacements: Blueprint['replacements'] = [],
  ): Promise<string[]> {
    const { checkout, wishes } = this.#options;
    return this.#withLayout(candidate, async (site, layout) => {
      if (!existsSync(site.root)) throw missingFolder(site.root);
      const bare = { originals: [], replacements: [], setup: null, lacks: [] };
      const { lacks, ...supplies } = wishes ? await suppliesFrom(checkout, site, layout, wishes) : bare;
      this.#replaced = supplies.replacements.map(({ path }) => path);
      this.#steering = null;
      await rebuild(site, {
        ...supplies,
        layout,
        replacements: [...supplies.replacements, ...replacements],
        kept: [],
        attachGit: async () => this.#attachGit(site, layout, await footing()),
      });
      return lacks;
    });
  }

  /** Until the next `prepare`, the files that steer agents are those of `base`. */
  revertSteering(candidate: Pick<Snapshot, 'tree'>, base: Pick<Snapshot, 'tree'>): Promise<void> {
    return this.#withLayout(candidate, async (site, layout) => {
      this.#steering = { base, paths: await revertSteeringFiles(site, await layOut(site, base), layout) };
    });
  }

  /** The paths at which `revertSteering` made the copy differ from the candidate. */
  get reverted(): string[] {
    return this.#steering?.paths ?? [];
  }

  /** The candidate's paths that are changed or missing in the copy. A reverted one may be in either version. */
  alterations(candidate: Pick<Snapshot, 'tree'>): Promise<string[]> {
    return this.#withLayout(candidate, async (site, layout) => {
      const altered = await findAltered(site, layout);
      const expected = new Set([...this.#replaced, ...(await this.#stillReverted(site))]);
      return altered.filter((path) => !expected.has(path));
    });
  }

  /** The alterations, and the added files that are not ignored. */
  async written(candidate: Pick<Snapshot, 'tree'>): Promise<string[]> {
    const { ignoreFiles } = (await this.#options.source()).top;
    const added = await this.#withLayout(candidate, (site, layout) => findAdded(site, layout, ignoreFiles));
    return [...new Set([...(await this.alterations(candidate)), ...added])].sort();
  }

  remove(): Promise<void> {
    return this.#queue.run(async () => {
      const { folder, state } = await this.#locate();
      await removeFolder(state);
      await removeFolder(folder);
    });
  }

  async #stillReverted(site: Site): Promise<string[]> {
    if (!this.#steering || this.reverted.length === 0) return [];
    const base = await layOut(site, this.#steering.base);
    const altered = new Set(await findAltered(site, base));
    const inspect = inspector(site.folder);
    // Where the base has no such file, it may have a folder of that name.
    const isAbsent = (path: string): boolean => inspect(path)?.isDirectory() ?? true;
    return this.reverted.filter((path) => (base.files.has(path) ? !altered.has(path) : isAbsent(path)));
  }

  async #attachGit(site: Site, layout: Layout, { base, position, committedTree }: Footing): Promise<void> {
    const source = await this.#options.source();
    const model = { ...source.top, ...position };
    const git = await writeRepository(site.folder, model);
    await writeIgnoreRules(site, model.ignoreFiles, join(site.folder, '.git/info/exclude'));
    await attachSubmodules(site, source, layout);

    const index = join(site.folder, '.git/index');
    if (this.#index?.head === model.head) {
      await writeFile(index, this.#index.bytes);
      await backdateIndex(index, this.#index.madeAtMs);
      // Git reads again every file that is as young as the index, each time that it writes one. This ends that.
      const now = Date.now();
      if (
        !this.#index.isSettled &&
        layout.files.size > FEW_FILES &&
        now - this.#index.madeAtMs > CLOCK_GRAIN_MS
      ) {
        await git.attempt(['update-index', '-q', '--refresh', '--force-write-index']);
        this.#index = { ...this.#index, bytes: await readFile(index), madeAtMs: now, isSettled: true };
      }
    } else {
      // The checkout has just learnt the files' times, so they need not be read again.
      const known = await site.statCache.startIndex(index);
      const madeAtMs = known?.madeAtMs ?? Date.now();
      // Then no filter has changed a file, and snapshots leave out none of HEAD's.
      const isPlain =
        model.head !== null &&
        model.skipped.length === 0 &&
        (await treeOf(new Git(site.root), model.head)) === committedTree;
      if (!isPlain || !known) await fillIndex(git, model);
      else if (known.tree !== committedTree) await git.text(['read-tree', '--reset', committedTree]);
      const paths = isPlain ? [] : await git.records(['ls-files', '-z']);
      const leftOut = paths.filter(await this.#options.checkout.isLeftOut());
      this.#index = { head: model.head, bytes: await readFile(index), madeAtMs, isSettled: false, leftOut };
    }

    const submoduleOf = enclosing(source.submodules.map(({ folder }) => folder));
    // The base's links are redirected like the candidate's, or they would show as part of the change.
    const trees = {
      committed: committedTree,
      base: await layOut(site, base),
      candidate: layout,
      leftOut: this.#index.leftOut,
    };
    await stageChange(site, git, model.head, trees, (path) => submoduleOf(path) === null);
  }

  #withLayout<Result>(
    snapshot: Pick<Snapshot, 'tree'>,
    job: (site: Site, layout: Layout) => Promise<Result>,
  ): Promise<Result> {
    return this.#queue.run(async () => {
      const places = await this.#locate();
      await ensureFolder(places.state);
      const site = { ...places, store: await this.#options.checkout.store(), statCache: this.#statCache };
      return job(site, await layOut(site, snapshot));
    });
  }

  async #locate(): Promise<Places> {
    const root = await destinationOf(resolve(this.#options.checkout.root));
    // Only the parent is resolved: a link in the copy's place is something to remove, not to follow.
    const folder = join(await destinationOf(dirname(this.path)), basename(this.path));
    if (isWithin(root, folder)) {
      throw new WorkspaceError(
        `A review copy at ${folder} would replace the checkout. Choose another folder.`,
      );
    }
    return { root, folder, state: `${folder}.state` };
  }
}
