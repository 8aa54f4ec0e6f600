import { saysGenerated } from './built.ts';
import { findInstalled, type Manifests } from './installs.ts';
import { isBinaryName } from './kinds.ts';
import type { FileTimes, Ignored } from './survey.ts';

export type IgnoredEdits = {
  /** Files that an author wrote, and that no commit will hold. */
  sources: string[];
  /** Build output, which the project's build would make again. */
  outputs: string[];
  /** Those of the outputs that do not say that they are generated. */
  unmarked: string[];
};

export type EditSearch = {
  /** Whether an author may have written a file, going by its times. */
  isAuthors(times: FileTimes): boolean;
  manifests(): Promise<Manifests>;
};

const LARGEST_READ_BYTES = 2 ** 20;

/** The ignored files that were added or edited, less caches, installs of declared dependencies and generated files. */
export async function findIgnoredEdits(
  root: string,
  ignored: Ignored[],
  search: EditSearch,
): Promise<IgnoredEdits> {
  let sources: string[] = [];
  let outputs: string[] = [];
  let unmarked: string[] = [];
  for (const entry of ignored) {
    const changed = [...entry.files].flatMap(([path, times]) => (search.isAuthors(times) ? path : []));
    if (changed.length === 0) continue;
    if (entry.kind === 'dependencies') {
      const isInstalled = findInstalled(root, entry, changed, await search.manifests());
      sources = sources.concat(changed.filter((path) => !isInstalled(path)));
      continue;
    }
    const isGenerated = (path: string): boolean =>
      isBinaryName(path) ||
      ((entry.files.get(path)?.size ?? 0) <= LARGEST_READ_BYTES && saysGenerated(root, path));
    const written = changed.filter((path) => !isGenerated(path));
    if (entry.kind === 'output') {
      outputs = outputs.concat(changed);
      unmarked = unmarked.concat(written);
    } else sources = sources.concat(written);
  }
  return { sources, outputs, unmarked };
}
