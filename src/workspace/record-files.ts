import { mkdir, rm } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { writeWhole } from '../base/write-whole.ts';
import { WorkspaceError } from './error.ts';
import { anyOf, destinationOf } from './paths.ts';
import { type Keeper, keepBeforeReplacing } from './replaced-records.ts';

/**
 * Writes a protocol's own files, each whole or not at all. Null removes one. Nothing is written outside
 * `folders`, since what is there is in no snapshot. A run gives its `keeper`, so that no edit to them is lost.
 */
export async function writeRecordFiles(
  root: string,
  folders: string[],
  files: Record<string, string | null>,
  keeper?: Keeper,
): Promise<void> {
  const realRoot = await destinationOf(root);
  for (const [name, content] of Object.entries(files)) {
    const path = join(realRoot, name);
    const parent = await destinationOf(dirname(path));
    const realName = relative(realRoot, join(parent, basename(path)));
    if (!anyOf(folders)(realName)) {
      throw new WorkspaceError(
        `${path} does not lie in ${folders.join(' or ')}. If a link leads there, make it a folder.`,
      );
    }
    if (content !== null) await mkdir(dirname(path), { recursive: true });
    if (keeper) await keepBeforeReplacing(keeper, realRoot, realName, content);
    if (content === null) await rm(path, { force: true });
    else writeWhole(path, content, { flush: true });
  }
}
