import { randomBytes } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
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
    else await replaceFile(path, content);
  }
}

async function replaceFile(path: string, content: string): Promise<void> {
  const draft = `${path}.${randomBytes(4).toString('hex')}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, content, { flush: true });
  await rename(draft, path);
}
