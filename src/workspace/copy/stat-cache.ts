import { readFile, stat, writeFile } from 'node:fs/promises';
import { backdateIndex } from '../store.ts';

/**
 * Git's index of a copy as we left it, so that only files touched since are read again. It is kept in memory,
 * out of a reviewer's reach. Git goes by the inode's change time too, which `touch` cannot set back.
 */
export class StatCache {
  #index: { tree: string; bytes: Buffer; writtenAtMs: number } | null = null;

  /** Git tells times by the second. Of a file last changed before this one, it will see any later change. */
  get reliableBeforeMs(): number {
    return Math.floor((this.#index?.writtenAtMs ?? 0) / 1000) * 1000;
  }

  async keep(file: string, tree: string): Promise<void> {
    const { mtimeMs } = await stat(file);
    this.#index = { tree, bytes: await readFile(file), writtenAtMs: mtimeMs };
  }

  forget(): void {
    this.#index = null;
  }

  /** Returns the tree that the written index holds, or null when none was kept. */
  async writeTo(file: string): Promise<string | null> {
    if (this.#index === null) return null;
    const { tree, bytes, writtenAtMs } = this.#index;
    await writeFile(file, bytes);
    await backdateIndex(file, writtenAtMs);
    return tree;
  }
}
