import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { writeWhole } from '../../base/write-whole.ts';
import { statsAt } from '../folders.ts';
import { parseIndex } from '../git/index-entries.ts';
import type { Ignored } from '../ignored/survey.ts';
import { childPath } from '../paths.ts';
import type { Store } from './store.ts';
import type { TreeFile } from './trees.ts';
import type { WorkingFiles } from './working-files.ts';

const startSchema = z.object({
  /** Files and folders that stay out of every snapshot, whatever becomes of the ignore rules. */
  ignored: z.array(z.string()),
  /** Files with local edits that git is told not to see. Snapshots hold them as the index had them. */
  pinned: z.array(z.object({ path: z.string(), mode: z.string(), object: z.string() })),
  /** The paths at which the files differed from HEAD. Null for a run whose start did not record them. */
  uncommitted: z.array(z.string()).nullable(),
  secrets: z.array(z.object({ name: z.string(), size: z.number(), digest: z.string() })).optional(),
  /** The latest entries of HEAD's reflog. What follows them was done during the run. */
  reflog: z.string().optional(),
});

/** Which files were the user's own when the run began. */
export type Start = z.infer<typeof startSchema>;

/** An untracked file of more than this is data, such as a dump or a database, and counts as ignored. */
export const LARGEST_UNTRACKED_MB = 20;

/** Enough entries to mark a place in the reflog, where one alone may be repeated. */
export const REFLOG_MARK = 10;

export function readStart(gitFolder: string): Start | null {
  const file = join(gitFolder, 'start.json');
  return existsSync(file) ? startSchema.parse(JSON.parse(readFileSync(file, 'utf8'))) : null;
}

export function writeStart({ gitFolder }: Store, start: Start): void {
  writeWhole(join(gitFolder, 'start.json'), JSON.stringify(start), { flush: true });
}

/** A folder is listed by its files where it may be source, so that a file added later is not taken for the user's. */
export function pathsOf(ignored: Ignored[]): string[] {
  return ignored.flatMap(({ path, kind, files, isTooLarge }) =>
    (kind === 'other' || kind === 'output') && !isTooLarge ? [...files.keys()] : path,
  );
}

export function findHuge(root: string, untracked: string[]): string[] {
  return untracked.filter((path) => (statsAt(root, path)?.size ?? 0) > LARGEST_UNTRACKED_MB * 2 ** 20);
}

/** The index's version of each flagged file that is among the `edited` ones, written to the store. */
export async function pinLocalEdits(
  store: Store,
  { repositories }: WorkingFiles,
  edited: Set<string>,
): Promise<TreeFile[]> {
  const pinned: TreeFile[] = [];
  for (const { folder, git, indexRecords } of edited.size > 0 ? repositories : []) {
    for (const { path, mode, object, isFlagged } of parseIndex(git.folder, indexRecords)) {
      if (!isFlagged || !edited.has(childPath(folder, path))) continue;
      const input = await git.bytes(['cat-file', '--filters', `--path=${path}`, object]);
      const stored = await store.git.text(['hash-object', '-w', '--stdin'], { input });
      pinned.push({ path: childPath(folder, path), mode, object: stored });
    }
  }
  return pinned;
}
