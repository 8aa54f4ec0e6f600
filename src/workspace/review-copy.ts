import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Snapshot } from '../engine/vocabulary.ts';
import { findAdded, findAltered } from './copy/differences.ts';
import { copyEnvironment } from './copy/environment.ts';
import type { Dependencies } from './copy/find-dependencies.ts';
import { findIgnoreFiles } from './copy/ignore-rules.ts';
import { type Layout, layOut } from './copy/layout.ts';
import { rebuild } from './copy/rebuild.ts';
import type { CopySite, Places } from './copy/site.ts';
import { StatCache } from './copy/stat-cache.ts';
import { WorkspaceError } from './error.ts';
import { ensureFolder, removeFolder } from './folders.ts';
import { destinationOf, isWithin } from './paths.ts';
import { Queue } from './queue.ts';
import { openStore, reopenStore, type Store } from './store.ts';

export { removeFolder };

export type ReviewCopyOptions = {
  root: string;
  /** Its own records go beside it, to `<path>.state`. */
  path: string;
  base: Snapshot;
  /** Null brings none. */
  dependencies: Dependencies | null;
};

/** A throwaway repository in which one reviewer may do anything. Calls on it run one at a time. */
export class ReviewCopy {
  readonly path: string;
  readonly #options: ReviewCopyOptions;
  readonly #queue = new Queue();
  readonly #statCache = new StatCache();
  #store: Store | undefined;
  #ignoreFiles: string[] | undefined;

  constructor(options: ReviewCopyOptions) {
    this.path = resolve(options.path);
    this.#options = options;
  }

  /** Does the slow part early: the copy at the base, with its dependencies. */
  warm(): Promise<void> {
    return this.prepare(this.#options.base);
  }

  /** Whatever was there, HEAD is now the base, the files are the candidate, and the change is staged. */
  prepare(candidate: Snapshot, base: Snapshot = this.#options.base): Promise<void> {
    const { dependencies } = this.#options;
    return this.#withLayout(candidate, (site, layout) => rebuild(site, base, layout, dependencies));
  }

  /** The candidate's paths that are changed or missing in the copy. */
  alterations(candidate: Snapshot): Promise<string[]> {
    return this.#withLayout(candidate, findAltered);
  }

  /** The alterations, and the added files that are not ignored. */
  written(candidate: Snapshot): Promise<string[]> {
    return this.#withLayout(candidate, async (site, layout) => {
      const altered = await findAltered(site, layout);
      const added = await findAdded(site, layout);
      return [...new Set([...altered, ...added])].sort();
    });
  }

  /** The environment for a program that runs in the prepared copy, with nothing that leads back to the checkout. */
  environment(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return copyEnvironment(inherited, this.#options.root, this.path);
  }

  remove(): Promise<void> {
    return this.#queue.run(async () => {
      const { folder, state } = await this.#locate();
      await removeFolder(state);
      await removeFolder(folder);
    });
  }

  #withLayout<Result>(
    snapshot: Snapshot,
    job: (site: CopySite, layout: Layout) => Promise<Result>,
  ): Promise<Result> {
    return this.#queue.run(async () => {
      const places = await this.#locate();
      await ensureFolder(places.state);
      const store = await this.#newStore(places);
      this.#ignoreFiles ??= await findIgnoreFiles(places.root);
      const site = { ...places, store, statCache: this.#statCache, ignoreFiles: this.#ignoreFiles };
      return job(site, await layOut(site, snapshot));
    });
  }

  /** Made anew each time, since it lies within a reviewer's reach. */
  async #newStore({ root, state }: Places): Promise<Store> {
    const scratch = join(state, 'scratch');
    await removeFolder(scratch);
    // If the checkout has gone, opening afresh says so in plain words.
    const known = this.#store && existsSync(this.#store.objects) ? this.#store : null;
    this.#store = await (known ? reopenStore(known) : openStore(root, scratch));
    return this.#store;
  }

  async #locate(): Promise<Places> {
    const root = await destinationOf(resolve(this.#options.root));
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
