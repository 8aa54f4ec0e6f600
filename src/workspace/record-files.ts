import { mkdir, rm } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { writeWhole } from '../base/write-whole.ts';
import { WorkspaceError } from './error.ts';
import { anyOf, destinationOf } from './paths.ts';

/**
 * Writes a protocol's own files, each whole or not at all. Null removes one. Nothing is written outside
 * `folders`, since what is there is in no snapshot.
 */
export async function writeRecordFiles(
  root: string,
  folders: string[],
  files: Record<string, string | null>,
): Promise<void> {
  const realRoot = await destinationOf(root);
  for (const [name, content] of Object.entries(files)) {
    const path = join(realRoot, name);
    const parent = await destinationOf(dirname(path));
    if (!anyOf(folders)(relative(realRoot, join(parent, basename(path))))) {
      throw new WorkspaceError(
        `${path} does not lie in ${folders.join(' or ')}. If a link leads there, make it a folder.`,
      );
    }
    if (content === null) await rm(path, { force: true });
    else {
      await mkdir(dirname(path), { recursive: true });
      writeWhole(path, content, { flush: true });
    }
  }
}
