import type { Git } from '../git/git.ts';
import { writeCommit } from '../git/history.ts';
import { addToIndex, stageFiles, updateIndex } from '../git/index-entries.ts';
import { changedPaths } from '../snapshots/changes.ts';
import type { Store } from '../snapshots/store.ts';
import { LINK_MODE, type TreeFile } from '../snapshots/trees.ts';
import type { Layout } from './layout.ts';
import type { Site } from './site.ts';

const BASE_MESSAGE = 'The work that was uncommitted before the change';

/**
 * Makes `git diff HEAD` in a copy show the change and nothing else. The copy's index is that of `head`, and its
 * files are the candidate's. Where the base differs from `head`, it gets a commit of its own.
 */
export async function stageChange(
  { store }: Site,
  git: Git,
  head: string | null,
  {
    committed,
    base,
    candidate,
    leftOut,
  }: { committed: string; base: Layout; candidate: Layout; leftOut: string[] },
  includes: (path: string) => boolean,
): Promise<void> {
  const between = async (from: string, to: string): Promise<string[]> =>
    from === to ? [] : (await changedPaths(store.git, from, to)).filter(includes);
  const stage = async (paths: string[], { files }: Layout): Promise<void> => {
    await updateIndex(
      git,
      paths.filter((path) => !files.has(path)),
      '--force-remove',
    );
    await stageFiles(
      git,
      paths.filter((path) => files.has(path)),
    );
  };

  const changed = new Set(await between(base.tree, candidate.tree));
  // A protocol's committed records are in no snapshot, and would show as deleted, with all their text.
  const records = leftOut.filter((path) => !base.files.has(path) && !candidate.files.has(path));
  const uncommitted = [...(await between(committed, base.tree)), ...records];
  if (uncommitted.length > 0 || head === null) {
    const isOverwritten = (path: string): boolean => changed.has(path) && base.files.has(path);
    await stage(
      uncommitted.filter((path) => !isOverwritten(path)),
      base,
    );
    const overwritten = uncommitted.filter(isOverwritten).flatMap((path) => base.files.get(path) ?? []);
    await stageFromStore(store, git, overwritten);
    const commit = await writeCommit(git, await git.text(['write-tree']), head ? [head] : [], BASE_MESSAGE);
    await git.text(['update-ref', 'HEAD', commit]);
  }
  await stage([...changed], candidate);
}

/** Stages files that are not on disk, through the filters of the repository that `git` works in. */
export async function stageFromStore(store: Store, git: Git, files: TreeFile[]): Promise<void> {
  const entries: TreeFile[] = [];
  for (const file of files) {
    const input = await store.git.bytes(['cat-file', 'blob', file.object]);
    const filters = file.mode === LINK_MODE ? '--no-filters' : `--path=${file.path}`;
    entries.push({ ...file, object: await git.text(['hash-object', '-w', '--stdin', filters], { input }) });
  }
  await addToIndex(git, entries);
}
