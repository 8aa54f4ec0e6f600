import { shellWord } from '../../base/shell-word.ts';
import { removeFolder, statsAt, walk } from '../../workspace/folders.ts';

/** `run` stands for all that a run has, where it is kept whole. */
export type Kind = 'run' | 'copies' | 'worktree' | 'branch' | 'sample' | 'snapshots' | 'records';

/** Something that a run has left behind. `where` is a folder, a branch or a prefix of refs. */
export type Item = Removable | Kept;

export interface Removable {
  kind: Kind;
  where: string;
  /** Ignored paths that go with it. */
  ignored?: string[];
  /** In bytes. */
  measure(): Promise<number>;
  remove(): Promise<void>;
}

export interface Kept {
  kind: Kind;
  where: string;
  reason: string;
  /** Commands with which the user can see the work. */
  look?: string[];
  /** The command with which they can give it up. */
  drop?: string;
}

const BLOCK_BYTES = 512;

export function isKept(item: Item): item is Kept {
  return 'reason' in item;
}

export function isRemovable(item: Item): item is Removable {
  return !isKept(item);
}

export function removableFolder(kind: Kind, where: string): Removable {
  return { kind, where, measure: () => folderSize(where), remove: () => removeFolder(where) };
}

export function gitCommand(folder: string, ...args: string[]): string {
  return ['git', '-C', folder, ...args].map(shellWord).join(' ');
}

async function folderSize(folder: string): Promise<number> {
  let blocks = statsAt(folder, '')?.blocks ?? 0;
  for await (const { stats } of walk(folder, '')) blocks += stats.blocks;
  return blocks * BLOCK_BYTES;
}
