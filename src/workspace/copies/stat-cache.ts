import { readFile, stat, writeFile } from 'node:fs/promises';
import { type Kind, listFolder, statsAt } from '../folders.ts';
import { childPath } from '../paths.ts';
import { backdateIndex } from '../snapshots/store.ts';

type FolderEntry = { path: string; kind: Kind };

/**
 * Git's index of a copy as we left it, so that only files touched since are read again. It is kept in memory,
 * out of a reviewer's reach. Git goes by the inode's change time too, which `touch` cannot set back.
 *
 * Git tells times by the second, so it would miss a change made in the second in which a file was written. The
 * index is therefore dated from the start of its checkout. Git reads every file from then on, and the sweep
 * looks at their modes and links.
 */
export class StatCache {
  #index: { tree: string; bytes: Buffer; checkoutBeganAtMs: number; madeAtMs: number } | null = null;
  readonly #folders = new Map<string, { mark: string; entries: FolderEntry[] }>();

  /** The times of a file that was written before this moment show any later change. */
  get reliableBeforeMs(): number {
    return Math.floor((this.#index?.checkoutBeganAtMs ?? 0) / 1000) * 1000;
  }

  /**
   * What a folder of the copy holds, and whether it is older than `reliableBeforeMs`. An old folder is read once,
   * since adding, removing or renaming anything in it would give it a new change time.
   */
  async list(root: string, folder: string): Promise<{ entries: FolderEntry[]; isOld: boolean }> {
    const stats = statsAt(root, folder);
    const isOld = stats !== null && stats.ctimeMs < this.reliableBeforeMs;
    const mark = `${stats?.dev} ${stats?.ino} ${stats?.ctimeMs} ${stats?.mtimeMs}`;
    const known = this.#folders.get(folder);
    if (isOld && known?.mark === mark) return { entries: known.entries, isOld };
    const listed = await listFolder(root, folder);
    const entries = listed.map(({ name, kind }) => ({ path: childPath(folder, name), kind }));
    if (isOld) this.#folders.set(folder, { mark, entries });
    else this.#folders.delete(folder);
    return { entries, isOld };
  }

  /** `checkoutBeganAtMs` is null when nothing else can have written during the checkout. Its end then counts. */
  async keep(file: string, tree: string, checkoutBeganAtMs: number | null): Promise<void> {
    const { mtimeMs: madeAtMs } = await stat(file);
    this.#index = {
      tree,
      bytes: await readFile(file),
      checkoutBeganAtMs: checkoutBeganAtMs ?? madeAtMs,
      madeAtMs,
    };
  }

  forget(): void {
    this.#index = null;
    this.#folders.clear();
  }

  /** Writes it as the start of the copy's own index. Enbanc believes nothing of that one, so it is dated as git would. */
  async startIndex(file: string): Promise<{ tree: string; madeAtMs: number } | null> {
    if (this.#index === null) return null;
    await writeFile(file, this.#index.bytes);
    await backdateIndex(file, this.#index.madeAtMs);
    return this.#index;
  }

  /** Returns the tree that the written index holds, or null when none was kept. */
  async writeTo(file: string): Promise<string | null> {
    if (this.#index === null) return null;
    const { tree, bytes, checkoutBeganAtMs } = this.#index;
    await writeFile(file, bytes);
    await backdateIndex(file, checkoutBeganAtMs);
    return tree;
  }
}
