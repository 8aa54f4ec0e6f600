import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { fileAt, startOf } from '../folders.ts';

const LARGEST_BYTES = 2 ** 24;
/** A file's path, and the start of the id that git gives it once it is patched. */
const PATCHED_FILE = /^diff --git .* b\/(node_modules\/.*)\r?\n(?:.* mode \d+\r?\n)*index \w+\.\.(\w{7,})/gm;

/** The installed files that are exactly as these patch files leave them, so that any install makes them again. */
export function madeByPatchPackage(root: string, project: string, patches: string[]): Set<string> {
  const made = new Set<string>();
  for (const patch of patches.filter((path) => dirname(path) === join(project, 'patches'))) {
    for (const [, file = '', id = ''] of textOf(root, patch).matchAll(PATCHED_FILE)) {
      const path = join(project, file);
      const text = textOf(root, path);
      const actual = createHash('sha1').update(`blob ${text.length}\0${text}`, 'latin1').digest('hex');
      if (actual.startsWith(id)) made.add(path);
    }
  }
  return made;
}

function textOf(root: string, path: string): string {
  return startOf(root, path, Math.min(fileAt(root, path)?.size ?? 0, LARGEST_BYTES)) ?? '';
}
