import { readFile, writeFile } from 'node:fs/promises';
import { backdateIndex } from '../snapshots/store.ts';

/**
 * Git's index of a copy as we left it, so that only files touched since are read again. It is kept in memory,
 * out of a reviewer's reach. Git goes by the inode's change time too, which `touch` cannot set back.
 *
 * Git tells times by the second, so it would miss a change made in the second in which a file was written. The
 * index is therefore dated from the start of its checkout. Git reads every file from then on, and the sweep
 * looks at their modes and links.
 */
export class StatCache {
  #index: { tree: string; bytes: Buffer; checkoutBeganAtMs: number } | null = null;

  /** The times of a file that was written before this moment show any later change. */
  get reliableBeforeMs(): number {
    return Math.floor((this.#index?.checkoutBeganAtMs ?? 0) / 1000) * 1000;
  }

  async keep(file: string, tree: string, checkoutBeganAtMs: number): Promise<void> {
    this.#index = { tree, bytes: await readFile(file), checkoutBeganAtMs };
  }

  forget(): void {
    this.#index = null;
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
