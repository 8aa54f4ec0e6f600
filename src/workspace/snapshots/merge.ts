import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parentsOf } from '../paths.ts';
import { changedPaths } from './changes.ts';
import { type Store, withScratchFolder } from './store.ts';
import { editTree, LINK_MODE, listTree, type TreeEdits, type TreeFile } from './trees.ts';

type Sides<Side> = { base: Side; ours: Side; theirs: Side };
/** Null where the file does not exist. */
export type Version = TreeFile | null;

/** Adds to `ours` what changed from `base` to `theirs`. A path in conflict stays as in `ours`. */
export async function mergeTrees(
  store: Store,
  trees: Sides<string>,
  includes: (path: string) => boolean = () => true,
): Promise<{ tree: string; paths: string[]; conflicts: string[] }> {
  const { git } = store;
  const paths = (await changedPaths(git, trees.base, trees.theirs)).filter(includes);
  const [base, ours, theirs] = await Promise.all([
    listTree(git, trees.base),
    listTree(git, trees.ours),
    listTree(git, trees.theirs),
  ]);
  const isOursAlone = (path: string): boolean => ours.files.has(path) && !base.files.has(path);
  const edits: TreeEdits = new Map();
  const conflicts: string[] = [];
  for (const path of paths) {
    const [inBase = null, inOurs = null, inTheirs = null] = [base, ours, theirs].map(({ files }) =>
      files.get(path),
    );
    const merged = await mergeFile(store, { base: inBase, ours: inOurs, theirs: inTheirs });
    const isBlocked =
      (ours.folders.has(path) && !base.folders.has(path)) || parentsOf(path).some(isOursAlone);
    if (merged === 'conflict' || (merged && isBlocked)) conflicts.push(path);
    else if (!isSame(merged, inOurs)) edits.set(path, merged);
  }
  return { tree: await editTree(store, trees.ours, edits), paths, conflicts };
}

export async function mergeFile(store: Store, sides: Sides<Version>): Promise<Version | 'conflict'> {
  const { base, ours, theirs } = sides;
  if (isSame(base, theirs) || isSame(ours, theirs)) return ours;
  if (isSame(base, ours)) return theirs;
  if (!base || !ours || !theirs || [base, ours, theirs].some(({ mode }) => mode === LINK_MODE))
    return 'conflict';

  return withScratchFolder(store, async (folder) => {
    for (const [name, { object }] of Object.entries({ ours, base, theirs })) {
      await writeFile(join(folder, name), await store.git.bytes(['cat-file', 'blob', object]));
    }
    const merge = ['merge-file', '--stdout', '--quiet', 'ours', 'base', 'theirs'];
    const { ok, output } = await store.git.with({}, folder).attempt(merge);
    if (!ok) return 'conflict';
    const object = await store.git.text(['hash-object', '-w', '--stdin'], { input: output });
    return { path: ours.path, mode: base.mode === ours.mode ? theirs.mode : ours.mode, object };
  });
}

export function isSame(one: Version, other: Version): boolean {
  return one?.object === other?.object && one?.mode === other?.mode;
}
